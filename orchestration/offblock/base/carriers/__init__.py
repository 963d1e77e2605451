"""Airlines by the code under which they fly.

`airlines.csv` is from Virtual Radar Server's standing data (CC0). It has no dates, and lists many
IATA codes under several airlines. `holders.csv` is Offblock's own: it says which of them has such a
code today, and who had a code before, for the carriers in the US on-time files above all.
"""

import csv
from collections import defaultdict
from datetime import date
from functools import cache
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent


class Holder(NamedTuple):
    """The airline that had a code up to and including a date."""

    code: str
    until_date: date
    icao: str | None
    name: str | None
    """None if several airlines are listed, and nothing says which is meant."""


def name(code: str, day: date = date.max) -> str | None:
    """The name of the airline that had an IATA or ICAO code on that day."""
    return next((each.name for each in holders().get(code, ()) if day <= each.until_date), None)


@cache
def holders() -> dict[str, list[Holder]]:
    """The airlines that have had each code, oldest first."""
    listed = defaultdict[str, list[Holder]](list)
    for row in _read("airlines.csv"):
        for code in filter(None, (row["iata"], row["icao"])):
            listed[code].append(Holder(code, date.max, row["icao"] or None, row["name"]))
    found = {code: [_only(own)] for code, own in listed.items()}
    for row in _read("holders.csv"):
        code, own = row["code"], found.setdefault(row["code"], [])
        if row["until_date"]:
            own.append(
                Holder(code, date.fromisoformat(row["until_date"]), row["icao"], row["name"])
            )
        else:
            own[0] = next(each for each in listed[code] if each.icao == row["icao"])
    return {code: sorted(own, key=lambda each: each.until_date) for code, own in found.items()}


@cache
def iata_by_icao() -> dict[str, str]:
    return {
        row["icao"]: row["iata"] for row in _read("airlines.csv") if row["icao"] and row["iata"]
    }


def _only(listed: list[Holder]) -> Holder:
    is_clear = len({each.name for each in listed}) == 1
    return listed[0] if is_clear else listed[0]._replace(icao=None, name=None)


def _read(file: str) -> list[dict[str, str]]:
    with (FOLDER / file).open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))
