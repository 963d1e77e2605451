"""SQL that turns a cell's text into a value, as people and spreadsheets spell it."""

import re
from collections.abc import Mapping, Sequence
from datetime import date, datetime, timedelta

from offblock.base import airports
from offblock.base.errors import OffblockError
from offblock.ingest.parsing.tabular import Tabular
from offblock.warehouse import tables
from offblock.warehouse.connection import Connection, identifier, literal, scalar

UNAMBIGUOUS_DATES = (
    "%Y-%m-%d",
    "%d-%b-%Y",
    "%d-%b-%y",
    "%b-%d-%Y",
    "%d-%B-%Y",
    "%B-%d-%Y",
)
DATE_ORDERS = {"mdy": ("%m-%d-%Y", "%m-%d-%y"), "dmy": ("%d-%m-%Y", "%d-%m-%y")}
SPREADSHEET_EPOCH = date(1899, 12, 30)
# Columns that repeat a part of the date, and so can tell its order.
DATE_PARTS = {"month": "%m", "day": "%d", "weekday": "%u"}


def numbers(table: Tabular, columns: Sequence[str]) -> dict[str, str]:
    """`number` for each column. If any has a decimal comma, `1.013` is 1013 and `1,013` is not."""
    texts = {name: table.value(name) for name in columns}
    cells = ", ".join(texts.values())
    # Such a comma cannot be one that groups digits.
    shown = f"regexp_matches(concat_ws(';', {cells}), '(^|[;-])0,\\d|\\d,\\d\\d?($|[;% ])')"
    if scalar(table.con, f"select bool_or({shown}) from source"):
        grouped = "'[-+]?[1-9]\\d{0,2}([.,]\\d{3}|(\\.\\d{3})+)'"
        texts = {
            name: f"if(regexp_full_match({text}, {grouped}), translate({text}, ',.', '.'), {text})"
            for name, text in texts.items()
        }
    return {name: number(text) for name, text in texts.items()}


def number(text: str) -> str:
    """`1.5`, `1,5` or `1,013.2`. `1,013` could be either of two numbers, and is null."""
    bare = _without_spaces(text)
    respelled = f"""case
        when regexp_full_match({bare}, '[-+]?[1-9]\\d{{0,2}},\\d{{3}}') then null
        when regexp_full_match({bare}, '[-+]?\\d{{1,3}}(,\\d{{3}})+\\.\\d+')
            then replace({bare}, ',', '')
        when regexp_full_match({bare}, '[-+]?(\\d+|\\d{{1,3}}(\\.\\d{{3}})+),\\d+')
            then replace(replace({bare}, '.', ''), ',', '.')
        else {bare} end"""
    value = f"coalesce(try_cast({text} as double), try_cast({respelled} as double))"
    return f"(case when isfinite({value}) then {value} end)"


def whole(text: str, *, may_group: bool = False) -> str:
    """`2475`, `2475.00`, `2475,00` or `2.475,00`. A fraction is null, and never rounded.

    `2,475` and `2.475` could be fractions, so they are null too, unless the column `may_group`.
    """
    spelling = _without_spaces(text)
    forms = r"[-+]?(\d+([.,]00?)?|[1-9]\d{0,2}((,\d{3})+\.00?|(\.\d{3})+,00?))"
    if may_group:
        forms += r"|[1-9][.,]\d{3}"
    digits = f"translate(regexp_replace({spelling}, '[.,]00?$', ''), '.,', '')"
    return f"""(case
        when try_cast({text} as double) = try_cast({text} as integer)
            then try_cast({text} as integer)
        when regexp_full_match({spelling}, '{forms}') then try_cast({digits} as integer) end)"""


def _without_spaces(text: str) -> str:
    """Also without the apostrophes that group digits or mark text, and with a plain minus."""
    return f"translate({text}, '\u2212 \u00a0\u202f''\u2019', '-')"


def flag(text: str) -> str:
    return f"coalesce({whole(text, may_group=True)} != 0, try_cast(trim({text}) as boolean))"


def is_clock(hhmm: str) -> str:
    """Some old files run on past 2400."""
    return f"({hhmm} between 0 and 2959 and {hhmm} % 100 < 60)"


def clock(text: str) -> str:
    """A time of day as the number hhmm, from `935`, `0935`, `935.0`, `09:35` or `9:35 AM`."""
    formats = "['%H:%M', '%H:%M:%S', '%I:%M %p', '%I:%M:%S %p']"
    colon = f"""if(starts_with(trim({text}), '24:00'), 2400,
        strftime(try_strptime(trim({text}), {formats}), '%H%M')::integer)"""
    hhmm = f"coalesce({whole(text, may_group=True)}, {colon})"
    return f"(case when {is_clock(hhmm)} then {hhmm} end)"


def instant(text: str, zone: str | None = None) -> str:
    """An ISO time with its offset. One without is in `zone`, or null: it could be local or UTC."""
    offset = "(Z|UTC|[+-]\\d\\d(?::?\\d\\d)?)"
    parts = f"'^(\\d{{4}}[-/.]\\d\\d?[-/.]\\d\\d?)[T ]+(\\d\\d?:\\d\\d)(:[\\d.]+)? ?{offset}?$'"
    # DuckDB wants seconds before an offset.
    padded = f"""regexp_replace(regexp_replace(upper({text}), {parts}, '\\1 \\2\\3|\\4'),
        '( \\d+:\\d+)\\|', '\\1:00|')"""
    local = f"timezone({literal(zone)}, try_cast(rtrim({padded}, '|') as timestamp))"
    return f"""(case
        when not regexp_matches(upper({text}), {parts}) then null
        when ends_with({padded}, '|') then {local if zone else "null"}
        else try_cast(replace(replace({padded}, '|UTC', 'Z'), '|', '') as timestamptz) end)"""


def flight_number(text: str) -> str:
    """`0012` and `12.0` are flight 12. A letter suffix stays."""
    digits = whole(text, may_group=True)
    return f"coalesce({digits}::varchar, nullif(upper(ltrim(trim({text}), '0')), ''))"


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


def add_dates(table: Tabular, column: str, options: Mapping[str, str], also: str = "") -> None:
    """Create `dates (spelling, day)` for a column, and for `also` if the file has it.

    One order of day and month holds for a file.
    """
    parts = [name for name in DATE_PARTS if name in table.columns and name != column]
    listed = ", ".join([table.value(column), *map(whole, parts)])
    distinct = f"select distinct {', '.join(map(identifier, [column, *parts]))} from source"
    found = [r for r in table.con.execute(f"select {listed} from ({distinct})").fetchall() if r[0]]
    if also in table.columns:
        more = table.con.execute(f"select distinct {table.value(also)} from source").fetchall()
        found += [(spelling, *[None] * len(parts)) for (spelling,) in more if spelling]
    spellings = sorted({row[0] for row in found})
    orders = [options["dates"]] if "dates" in options else list(DATE_ORDERS)
    if all(spelling.endswith(" 12:00:00 AM") for spelling in spellings):
        orders = orders[:1]  # BTS's own spelling, which puts the month first.
    readings = [
        {s: day for s in spellings if (day := _date(s, UNAMBIGUOUS_DATES + DATE_ORDERS[order]))}
        for order in orders
    ]

    def support(reading: Mapping[str, date]) -> tuple[int, int]:
        agreements = (
            int(reading[spelling].strftime(DATE_PARTS[name])) == value
            for spelling, *given in found
            if spelling in reading
            for name, value in zip(parts, given, strict=True)
        )
        return len(reading), sum(agreements)

    best, *others = sorted(readings, key=support, reverse=True)
    for other in (other for other in others if support(other) == support(best)):
        if differing := [spelling for spelling in other if other[spelling] != best.get(spelling)]:
            raise OffblockError(
                f"{table.name}: the date {differing[0]!r} could put the month or the day first. "
                "Say which with --dates mdy or --dates dmy."
            )
    table.con.execute("create or replace table dates (spelling varchar, day date)")
    tables.append(table.con, "dates", [{"spelling": s, "day": day} for s, day in best.items()])


def _date(spelling: str, formats: Sequence[str]) -> date | None:
    if re.fullmatch(r"[3-6]\d{4}(\.0+)?", spelling):
        return SPREADSHEET_EPOCH + timedelta(int(spelling[:5]))
    text = re.sub(r"^(\d{4})(\d\d)(\d\d)(\.0+)?$", r"\1-\2-\3", spelling)
    text = re.sub(r"(?i)^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th|t)", " ", text)
    text = "-".join(re.findall(r"[^\W_]+", text)[:3])
    for pattern in formats:
        try:
            day = datetime.strptime(text, pattern).date()  # noqa: DTZ007
        except ValueError:
            continue
        if day.year >= 1970:
            return day
    return None
