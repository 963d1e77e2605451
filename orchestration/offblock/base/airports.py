"""Airports by IATA code, with what each code meant before.

The airportsdata package gives today's airports. OpenTravelData (CC BY 4.0), through the neobase
package, adds retired codes, the dates on which a code moved, and the names of cities.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from functools import cache
from typing import Any, NamedTuple

import airportsdata
from neobase import NeoBase

from offblock.base.errors import OffblockError

Point = dict[str, Any]


class Airport(NamedTuple):
    """The airport that has a code today, or that had it last."""

    iata: str
    icao: str
    name: str
    country: str
    time_zone: str
    latitude: float
    longitude: float
    elevation_ft: float | None
    is_unlisted: bool = False
    """Today's list lacks the code. Its ICAO code may belong to a listed airport as well."""

    @property
    def city(self) -> str:
        """The city that it serves, in English. Looked up on demand, as OpenTravelData is slow."""
        listed = self.local_city
        point = _points().get(self.iata, [{}])[-1]
        cities = point["cities"] if point.get("country") == self.country else [listed]
        # An airport can serve several. Newark is listed under New York first.
        return listed if listed in cities else cities[0]

    @property
    def local_city(self) -> str:
        """The town that it lies in, often under its own name, as Venezia."""
        return "" if self.is_unlisted else _current()[self.iata]["city"]


class FormerUse(NamedTuple):
    """The place or station that a code stood for, up to and including a date."""

    until_date: date
    icao: str
    time_zone: str
    latitude: float
    longitude: float


class History(NamedTuple):
    first_date: date
    last_date: date
    """The code is known to have been out of use before the first and after the last."""
    former_uses: list[FormerUse]
    """Oldest first."""
    other_stations: list[str]
    """Further ICAO codes under which the airport's weather is found."""
    traffic_rank: float
    """Higher for an airport with more routes."""


# Both packages give only the new code of this station.
RENAMED_STATIONS = {"KDJT": ("KPBI", date(2026, 6, 30))}
# airportsdata gives the zone that these keep today. Until 2006 they had no summer time.
OWN_ZONES = {("Indiana", "America/New_York"): "America/Indiana/Indianapolis"}


class _AirportsOfAnyDate(NeoBase):
    FIELDS = (
        ("iata", 0, None),
        ("icao", 1, None),
        ("name", 6, None),
        ("latitude", 8, float),
        ("longitude", 9, float),
        ("traffic_rank", 12, lambda text: float(text or 0)),
        ("from_date", 13, lambda text: date.fromisoformat(text) if text else date.min),
        ("until_date", 14, lambda text: date.fromisoformat(text) if text else date.max),
        ("country", 16, None),
        ("time_zone", 31, None),
        ("cities", 37, lambda text: text.split("=")),
    )

    @staticmethod
    def skip(row: Sequence[str], date: str) -> bool:
        """Leave out cities, railway stations and fictitious points such as ZZZ."""
        is_in_geonames, location_types = row[3] == "Y", row[41]
        return not is_in_geonames or "A" not in location_types


@cache
def _points() -> dict[str, list[Point]]:
    """The airports that have had each code, oldest first."""
    base, points = _AirportsOfAnyDate(duplicates=True), defaultdict[str, list[Point]](list)
    for key in base:
        point = base.get(key)
        points[point["iata"]].append(point)
    return {code: sorted(own, key=lambda p: p["until_date"]) for code, own in points.items()}


@cache
def _current() -> dict[str, airportsdata.Airport]:
    return airportsdata.load("IATA")


@cache
def by_iata() -> dict[str, Airport]:
    return {code: _airport(code) for code in sorted({*_current(), *_points()})}


@cache
def iata_by_icao() -> dict[str, str]:
    """The IATA code for each of today's ICAO codes."""
    return {listed["icao"]: code for code, listed in _current().items()}


@cache
def _airport(code: str) -> Airport:
    if not (listed := _current().get(code)):
        point = _points()[code][-1]
        names = ("iata", "icao", "name", "country", "time_zone", "latitude", "longitude")
        return Airport._make([*(point[name] for name in names), None, True])
    return Airport(
        code,
        listed["icao"],
        listed["name"],
        listed["country"],
        OWN_ZONES.get((listed["subd"], listed["tz"]), listed["tz"]),
        listed["lat"],
        listed["lon"],
        listed["elevation"],
    )


@cache
def histories() -> dict[str, History]:
    stations = {airport.icao for airport in by_iata().values()}
    return {code: _history(airport, stations) for code, airport in by_iata().items()}


def _history(airport: Airport, stations_in_use: set[str]) -> History:
    if not (points := _points().get(airport.iata)):
        return History(date.min, date.max, [], [], 0)
    *earlier, latest = points
    is_same = latest["country"] == airport.country
    former = [
        FormerUse._make(point[name] for name in FormerUse._fields)
        for point in (earlier if is_same else points)
        if point["until_date"] < date.max
        and (point["icao"] not in ("", airport.icao) or point["country"] != airport.country)
    ]
    others = [latest["icao"]] if is_same and latest["icao"] not in stations_in_use else []
    if airport.icao in RENAMED_STATIONS:
        station, until = RENAMED_STATIONS[airport.icao]
        place = airport.time_zone, airport.latitude, airport.longitude
        former, others = [*former, FormerUse(until, station, *place)], [*others, station]
    return History(
        min(point["from_date"] for point in points),
        latest["until_date"] if airport.is_unlisted else date.max,
        former,
        others,
        latest["traffic_rank"],
    )


def find(code: str) -> Airport:
    wanted = code.strip().upper()
    if wanted not in _current() and wanted not in _points():
        raise OffblockError(
            f"{code!r} is not a known airport. Use its three-letter IATA code, such as IST."
        )
    return _airport(wanted)
