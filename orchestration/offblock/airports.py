"""Airports by IATA code, from the airportsdata package."""

from functools import cache
from typing import NamedTuple

import airportsdata

from offblock.errors import OffblockError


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


@cache
def by_iata() -> dict[str, Airport]:
    return {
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
