"""Reads callsigns, which name an airline by its ICAO code where boards use the IATA code."""

import re

from offblock.base import carriers

# Airlines at Istanbul whose code the table lacks, or has out of date.
CORRECTIONS = {"CPN": "IV", "LWA": "YL", "MNE": "4O", "SEH": "GQ"}


def normalise(callsign: str | None) -> str | None:
    """A callsign without padding or leading zeros: `THY0012 ` is `THY12`."""
    return re.sub(r"^([A-Z]{3})0+(?=\d)", r"\1", (callsign or "").strip().upper()) or None


def carrier(icao: str) -> str | None:
    return CORRECTIONS.get(icao) or carriers.iata_by_icao().get(icao)


def identify(callsign: str | None) -> dict[str, str | None]:
    """The `callsign` and `carrier` columns. A registration used as a callsign has no carrier."""
    name = normalise(callsign)
    is_airline = name and name[3:4].isdigit()
    return {"callsign": name, "carrier": carrier(name[:3]) if name and is_airline else None}
