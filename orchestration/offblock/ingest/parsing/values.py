"""SQL that turns a cell's text into a value, as people and spreadsheets spell it."""

from collections.abc import Sequence

from offblock.ingest.parsing import words
from offblock.ingest.parsing.tabular import Tabular
from offblock.warehouse.batches import NOTE_SEPARATOR
from offblock.warehouse.connection import literal, scalar

# pandas and Excel put a day before a time of day that they have read as a duration or a date.
CLOCK_PREFIX = "^(0 days|1899-12-3[01]|1900-01-01)[ T]"
SAMPLED_ROWS = 200
TAIL_NUMBER = "[A-Za-z0-9-]{3,10}"
TAIL_PLACEHOLDER = "(?i)^(UNKNOW|(N?0+|-+|UNK|TB[AD]|X+)$)"
ISO_TIME = r"^(\d{4}[-/.]\d\d?[-/.]\d\d?)[T ]+(\d\d?:\d\d)(:[\d.]+)? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?$"


def numbers(table: Tabular, columns: Sequence[str]) -> dict[str, str]:
    """SQL for each column's number.

    If any has a decimal comma, `1.013` is 1013 and `1,013` is not.
    """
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
    """A number without spaces or apostrophes, and with a plain minus sign."""
    return f"translate({text}, '\u2212 \u00a0\u202f''\u2019', '-')"


def flag(text: str) -> str:
    """A number, or a word for yes or no. Any other word is null."""
    return f"coalesce({whole(text, may_group=True)} != 0, {words.yes_or_no(text)})"


def is_clock(hhmm: str) -> str:
    """Whether a number is a time of day as hhmm. Some old files run on past 2400."""
    return f"({hhmm} between 0 and 2959 and {hhmm} % 100 < 60)"


def clock(text: str) -> str:
    """A time of day as the number hhmm, from `935`, `0935`, `935.0`, `09:35` or `9:35 AM`."""
    formats = "['%H:%M', '%H:%M:%S', '%H:%M:%S.%f', '%I:%M %p', '%I:%M:%S %p']"
    bare = f"regexp_replace(trim({text}), '{CLOCK_PREFIX}', '')"
    colon = f"""if(regexp_matches({text}, '^ *(24:00|1 days? 00:00)'), 2400,
        strftime(try_strptime({bare}, {formats}), '%H%M')::integer)"""
    hhmm = f"coalesce({whole(text, may_group=True)}, {colon})"
    return f"(case when {is_clock(hhmm)} then {hhmm} end)"


def instant(text: str, zone: str | None = None) -> str:
    """An ISO time. One with no offset is in the zone that the SQL `zone` names, or else null."""
    parts = literal(ISO_TIME)
    # DuckDB wants seconds before an offset.
    padded = f"""regexp_replace(regexp_replace(upper({text}), {parts}, '\\1 \\2\\3|\\4'),
        '( \\d+:\\d+)\\|', '\\1:00|')"""
    local = f"timezone({zone}, try_cast(rtrim({padded}, '|') as timestamp))"
    return f"""(case
        when not regexp_matches(upper({text}), {parts}) then null
        when ends_with({padded}, '|') then {local if zone else "null"}
        else try_cast(replace(replace({padded}, '|UTC', 'Z'), '|', '') as timestamptz) end)"""


def flight_number(text: str) -> str:
    """A flight number without padding: `0012` and `12.0` are 12. A letter suffix stays."""
    digits = whole(text, may_group=True)
    return f"coalesce({digits}::varchar, nullif(upper(ltrim(trim({text}), '0')), ''))"


def flight_numbers(table: Tabular, column: str) -> str:
    """`flight_number` for a column. `1.000` is 1000, unless others are written like `12.000`."""
    text = table.value(column)
    sample = f"select {text} as cell from source limit {SAMPLED_ROWS}"
    has_decimals = f"select bool_or(regexp_full_match(cell, '\\d\\d+\\.000')) from ({sample})"
    if column in table.columns and not scalar(table.con, has_decimals):
        text = f"regexp_replace({text}, '^([1-9])\\.000$', '\\1,000')"
    return flight_number(text)


def tail_number(text: str) -> str:
    """A tail number in capitals.

    A placeholder or a garbled one is null, since it would chain unrelated flights together.
    """
    is_real = f"regexp_full_match({text}, '{TAIL_NUMBER}')"
    is_placeholder = f"regexp_matches({text}, '{TAIL_PLACEHOLDER}')"
    return f"if({is_real} and not {is_placeholder}, upper({text}), null)"


def is_garbled_tail(text: str) -> str:
    """Whether a cell holds neither a tail number nor a placeholder for one."""
    return f"not regexp_matches({text}, '^{TAIL_NUMBER}$|{TAIL_PLACEHOLDER}')"


def is_unread(text: str, value: str) -> str:
    """Whether a cell holds something, and yet gave no value."""
    return f"({value} is null and {text} is not null)"


def first_problem(checks: Sequence[tuple[str, str | None]]) -> str:
    """The reason of the first (condition, reason) that holds, else null."""
    cases = (f"when {when} then {'null' if why is None else literal(why)}" for when, why in checks)
    return f"(case {' '.join(cases)} end)"


def notes(checks: Sequence[tuple[str, str]]) -> str:
    """The remarks of every (condition, remark) that holds, else null."""
    each = ", ".join(f"if({when}, {literal(remark)}, null)" for when, remark in checks) or "null"
    return f"nullif(concat_ws('{NOTE_SEPARATOR}', {each}), '')"
