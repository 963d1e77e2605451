"""Reads dates. One order of day and month holds for a file."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any

from offblock.base.errors import OffblockError
from offblock.ingest.parsing.tabular import Tabular
from offblock.warehouse import tables
from offblock.warehouse.connection import identifier

UNAMBIGUOUS_DATES = (
    "%Y-%m-%d",
    "%d-%b-%Y",
    "%d-%b-%y",
    "%b-%d-%Y",
    "%d-%B-%Y",
    "%B-%d-%Y",
)
DATE_ORDERS = {"mdy": ("%m-%d-%Y", "%m-%d-%y"), "dmy": ("%d-%m-%Y", "%d-%m-%y")}
# As in BTS's title `Date (MM/DD/YYYY)`.
ORDER_IN_TITLE = {"mdy": r"(?i)mm\Wdd\Wyy", "dmy": r"(?i)dd\Wmm\Wyy"}
SPREADSHEET_EPOCH = date(1899, 12, 30)
# A spreadsheet's count of days, for the years 1982 to 2091.
SERIAL_NUMBER = re.compile(r"[3-6]\d{4}([.,]\d+)?")
LONGEST_DATE = 60
# Columns that repeat a part of the date, and so can tell its order.
DATE_PARTS = {"month": "%m", "day": "%d", "weekday": "%u"}


def add_dates(table: Tabular, column: str, options: Mapping[str, str], also: str = "") -> None:
    """Create `dates (spelling, day)` for a column, and for `also` if the file has it."""
    parts = [name for name in DATE_PARTS if name in table.columns and name != column]
    given = (f"try_cast({name} as double)" for name in parts)
    distinct = f"select distinct {', '.join(map(identifier, [column, *parts]))} from untrimmed"
    query = f"""select {", ".join([table.value(column), *given])}
        from (select trim(columns(*)) from ({distinct}))"""
    found = [
        (spelling, dict(zip(parts, own, strict=True)))
        for spelling, *own in table.con.execute(query).fetchall()
    ]
    if also in table.columns:
        more = table.con.execute(f"select distinct {table.value(also)} from source").fetchall()
        found += [(spelling, {}) for (spelling,) in more]
    days = read_dates(table, [each for each in found if each[0]], options)
    table.con.execute("create or replace table dates (spelling varchar, day date)")
    tables.append(table.con, "dates", [{"spelling": s, "day": day} for s, day in days.items()])


def read_dates(
    table: Tabular, found: Sequence[tuple[str, Mapping[str, Any]]], options: Mapping[str, str]
) -> dict[str, date]:
    """The day of each spelling that has one. Each comes with the `DATE_PARTS` of its row."""
    spellings = sorted({spelling for spelling, _ in found})
    orders = [options["dates"]] if "dates" in options else list(DATE_ORDERS)
    if all(spelling.endswith(" 12:00:00 AM") for spelling in spellings):
        orders = orders[:1]  # BTS's own spelling, which puts the month first.
    titles = " ".join(table.header)
    orders.sort(key=lambda order: not re.search(ORDER_IN_TITLE[order], titles))
    readings = [
        {s: day for s in spellings if (day := _date(s, UNAMBIGUOUS_DATES + DATE_ORDERS[order]))}
        for order in orders
    ]

    def support(reading: Mapping[str, date]) -> tuple[int, int]:
        agreements = (
            int(reading[spelling].strftime(DATE_PARTS[name])) == value
            for spelling, given in found
            if spelling in reading
            for name, value in given.items()
        )
        return len(reading), sum(agreements)

    best, *others = sorted(readings, key=support, reverse=True)
    if re.search(ORDER_IN_TITLE[orders[0]], titles):
        return best
    for other in (other for other in others if support(other) == support(best)):
        if differing := [spelling for spelling in other if other[spelling] != best.get(spelling)]:
            raise OffblockError(
                f"{table.name}: the date {differing[0]!r} could put the month or the day first. "
                "Say which with --dates mdy or --dates dmy."
            )
    return best


def from_serial(text: str) -> datetime | None:
    """The time that a spreadsheet's serial number stands for, to the minute and with no zone."""
    if not SERIAL_NUMBER.fullmatch(text):
        return None
    minutes = round(float(text.replace(",", ".")) * 1440)
    return datetime.combine(SPREADSHEET_EPOCH, time()) + timedelta(minutes=minutes)


def _date(spelling: str, formats: Sequence[str]) -> date | None:
    if len(spelling) > LONGEST_DATE:
        return None
    if serial := from_serial(spelling):
        return serial.date()
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)(\.0+)?$", r"\1-\2-\3", spelling)
    text = re.sub(r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th|t)", " ", text)
    # Airlines leave out the separators, as in 22MAY26.
    text = "-".join(re.findall(r"\d+|[^\W\d_]+", text)[:3])
    for pattern in formats:
        try:
            day = datetime.strptime(text, pattern).date()  # noqa: DTZ007
        except ValueError:
            continue
        if day.year >= 1970:
            return day
    return None
