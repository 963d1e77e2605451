"""SQL that turns a cell's text into a value, as people and spreadsheets spell it."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime

from offblock import airports
from offblock.errors import OffblockError
from offblock.readers.tabular import Tabular
from offblock.warehouse import tables
from offblock.warehouse.connection import Connection, literal

UNAMBIGUOUS_DATES = (
    "%Y-%m-%d",
    "%Y%m%d",
    "%d-%b-%Y",
    "%d-%b-%y",
    "%b-%d-%Y",
    "%d-%B-%Y",
    "%B-%d-%Y",
)
DATE_ORDERS = {"mdy": ("%m-%d-%Y", "%m-%d-%y"), "dmy": ("%d-%m-%Y", "%d-%m-%y")}


def number(text: str) -> str:
    return f"(case when isfinite(try_cast({text} as double)) then try_cast({text} as double) end)"


def whole(text: str) -> str:
    return f"try_cast({text} as integer)"


def flag(text: str) -> str:
    return f"coalesce(try_cast({text} as double) != 0, try_cast({text} as boolean))"


def clock(text: str) -> str:
    """A time of day as the number hhmm, from `935`, `0935`, `935.0` or `09:35`."""
    colon = f"try_cast(strftime(date '2000-01-01' + try_cast({text} as time), '%H%M') as integer)"
    hhmm = f"coalesce({whole(text)}, {colon})"
    return f"(case when {hhmm} between 0 and 2959 and {hhmm} % 100 < 60 then {hhmm} end)"


def instant(text: str) -> str:
    """An ISO time with its offset. One without is null: it could be local or UTC."""
    has_offset = f"regexp_matches({text}, '(?i):\\d\\d(\\.\\d+)? ?(Z|UTC|[+-]\\d\\d(:?\\d\\d)?)$')"
    return f"if({has_offset}, try_cast({text} as timestamptz), null)"


def flight_number(text: str) -> str:
    """`0012` and `12.0` are flight 12. A letter suffix stays."""
    return f"coalesce({whole(text)}::varchar, nullif(upper(ltrim({text}, '0')), ''))"


def tail_number(text: str) -> str:
    """Null for placeholders and garbled bytes, which would chain unrelated flights together."""
    is_real = f"regexp_full_match({text}, '[A-Za-z0-9-]{{3,10}}')"
    is_placeholder = f"regexp_matches({text}, '(?i)^(UNKNOW|N?0+$|-+$)')"
    return f"if({is_real} and not {is_placeholder}, upper({text}), null)"


def first_problem(checks: Sequence[tuple[str, str]]) -> str:
    """The reason of the first (condition, reason) that holds, else null."""
    return f"(case {' '.join(f'when {when} then {literal(why)}' for when, why in checks)} end)"


def add_airports(con: Connection) -> None:
    """Create `airports (iata, icao)`."""
    con.execute("create or replace table airports (iata varchar, icao varchar)")
    known = [{"iata": a.iata, "icao": a.icao} for a in airports.by_iata().values()]
    tables.append(con, "airports", known)


def add_dates(table: Tabular, column: str, options: Mapping[str, str]) -> None:
    """Create `dates (spelling, day)` for a column. One order of day and month holds for a file."""
    found = table.con.execute(f"select distinct {table.value(column)} from source").fetchall()
    spellings = sorted(spelling for (spelling,) in found if spelling)
    orders = [options["dates"]] if "dates" in options else list(DATE_ORDERS)
    if all(spelling.endswith(" 12:00:00 AM") for spelling in spellings):
        orders = orders[:1]  # BTS's own spelling, which puts the month first.
    readings = [
        {s: day for s in spellings if (day := _date(s, UNAMBIGUOUS_DATES + DATE_ORDERS[order]))}
        for order in orders
    ]
    best, *others = sorted(readings, key=len, reverse=True)
    for other in others:
        if differing := [s for s in other if other[s] != best.get(s) and len(other) == len(best)]:
            raise OffblockError(
                f"{table.name}: the date {differing[0]!r} could put the month or the day first. "
                "Say which with --dates mdy or --dates dmy."
            )
    table.con.execute("create or replace table dates (spelling varchar, day date)")
    tables.append(table.con, "dates", [{"spelling": s, "day": day} for s, day in best.items()])


def _date(spelling: str, formats: Sequence[str]) -> date | None:
    words = spelling.translate(str.maketrans("/.,-", "    ")).split()
    text = "-".join(words[:3]) if len(words[0:1] and words[0]) < 8 else words[0]
    for pattern in formats:
        try:
            day = datetime.strptime(text.partition("T0")[0], pattern).date()  # noqa: DTZ007
        except ValueError:
            continue
        if day.year >= 1970:
            return day
    return None
