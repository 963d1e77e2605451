"""Airports by IATA code, from the airportsdata package."""

from functools import cache
from typing import NamedTuple

import airportsdata

from offblock.base.errors import OffblockError


class Airport(NamedTuple):
    iata: str
    icao: str
    name: str
    city: str
    country: str
    time_zone: str
    latitude: float
    longitude: float
    elevation_ft: float


# Codes in BTS's files that the package lacks: closed and renamed airports.
UNLISTED = (
    Airport(
        "ISN", "KISN", "Sloulin Field", "Williston", "US", "America/Chicago", 48.178, -103.642, 1982
    ),
    Airport(
        "PFN", "KPFN", "Bay County", "Panama City", "US", "America/Chicago", 30.212, -85.683, 20
    ),
    Airport(
        "UCA", "KUCA", "Oneida County", "Utica", "US", "America/New_York", 43.145, -75.384, 742
    ),
    Airport(
        "DJT",
        "KDJT",
        "Palm Beach",
        "West Palm Beach",
        "US",
        "America/New_York",
        26.683,
        -80.096,
        19,
    ),
)


@cache
def by_iata() -> dict[str, Airport]:
    return {airport.iata: airport for airport in UNLISTED} | {
        code: Airport(
            code, a["icao"], a["name"], a["city"], a["country"], a["tz"],
            a["lat"], a["lon"], a["elevation"],
        )
        for code, a in airportsdata.load("IATA").items()
    }  # fmt: skip


def find(code: str) -> Airport:
    try:
        return by_iata()[code.strip().upper()]
    except KeyError:
        raise OffblockError(
            f"{code!r} is not a known airport. Use its three-letter IATA code, such as IST."
        ) from None
