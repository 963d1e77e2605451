"""The ways in which files name an airport, each with what it meant on a given date."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cache
from importlib.resources import files
from typing import Any

import pyarrow as pa

from offblock.base import airports
from offblock.ingest.parsing import words
from offblock.warehouse.connection import Connection, exists

# From the Master Coordinate table of the US Bureau of Transportation Statistics, public domain.
BTS_IDS = "bts_airport_ids.csv"
OUT_OF_USE_NOTE = "an airport's code was not in use on that date"
COLUMNS = ("spelling", "from_date", "until_date", "iata", "icao", "time_zone", "first", "last")


def add_airports(con: Connection) -> None:
    """Create `airports`, with a row for each spelling and period.

    A spelling is an IATA code, an ICAO code or one of BTS's ids. `first` and `last` bound the dates
    on which the code was in use. The two offsets are the zone's usual ones, in minutes.
    """
    if exists(con, "main.airports"):
        return
    # DuckDB takes a CSV file to be small, and would hold all its rows to look the airports up in.
    con.execute("set disabled_optimizers = 'build_side_probe_side'")
    con.register("spellings", _spellings())
    offsets = (
        f"(epoch(timezone(time_zone, {day}::timestamptz) - {day}::timestamp) / 60)::int as {name}"
        for name, day in (("january_offset", "'2024-01-15'"), ("july_offset", "'2024-07-15'"))
    )
    con.execute(
        f"""create table airports as from spellings join (
            select time_zone, {", ".join(offsets)} from (select distinct time_zone from spellings)
        ) using (time_zone)"""
    )


def spelling(text: str) -> str:
    """SQL for a cell as `airports` spells it. BTS's sequence ids add two digits to the id."""
    digits = f"regexp_replace({words.folded(text)}, '^(\\d{{5}})(\\d\\d)?([.,]0+)?$', '\\1')"
    is_bare = f"strlen({text}) = 3 and {text} >= 'A' and {text} < '['"
    return f"upper(if({is_bare}, {text}, {digits}))"


def joined(alias: str, spelled: str, day: str) -> str:
    """SQL that joins the airport that the column `spelled` named on `day`, if there was one."""
    return f"""left join airports as {alias} on {spelled} = {alias}.spelling
        and coalesce({day}, date '2999-01-01') between {alias}.from_date and {alias}.until_date"""


def is_out_of_use(alias: str, day: str) -> str:
    return f"{day} not between {alias}.first and {alias}.last"


@cache
def _spellings() -> pa.Table:
    periods = {code: list(_periods(code)) for code in airports.by_iata()}
    rows = [(code, *period) for code, own in periods.items() for period in own]
    rows += [(id_, *period) for id_, code in _codes_by_id().items() for period in periods[code]]
    rows += _by_icao(periods)
    return pa.table(dict(zip(COLUMNS, map(list, zip(*rows, strict=True)), strict=True)))


def _periods(code: str) -> Iterator[tuple[Any, ...]]:
    airport, history, start = airports.by_iata()[code], airports.histories()[code], date.min
    in_use = history.first_date, history.last_date
    for use in history.former_uses:
        yield start, use.until_date, code, use.icao, use.time_zone, *in_use
        start = use.until_date + timedelta(1)
    yield start, date.max, code, airport.icao, airport.time_zone, *in_use


def _by_icao(periods: dict[str, list[tuple[Any, ...]]]) -> Iterator[tuple[Any, ...]]:
    """The rows for the ICAO codes, whose periods must not overlap.

    Of two airports that had a code until the same date, the one in today's list is kept.
    """
    found = defaultdict[str, dict[date, tuple[Any, ...]]](dict)
    for airport in sorted(airports.by_iata().values(), key=lambda each: each.is_unlisted):
        for _, until, code, icao, zone, first, last in periods[airport.iata]:
            if len(icao) == 4:
                found[icao].setdefault(min(until, last), (code, icao, zone, first, last))
    for icao, own in found.items():
        *ends, last_end = sorted(own)
        start = date.min
        for end in ends:
            yield icao, start, end, *own[end]
            start = end + timedelta(1)
        yield icao, start, date.max, *own[last_end]


def _codes_by_id() -> dict[str, str]:
    """The IATA code for each of BTS's ids. Of several, it is the one with the most traffic."""
    histories = airports.histories()
    with files(__package__).joinpath(BTS_IDS).open(encoding="utf-8") as stream:
        pairs = [(id_, code) for id_, code in csv.reader(stream) if code in histories]
    return dict(sorted(pairs, key=lambda pair: histories[pair[1]].traffic_rank))
