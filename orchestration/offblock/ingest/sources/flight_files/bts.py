"""BTS on-time files in any of their layouts, nycflights13's among them. Clocks stay local.

SQL types the cells, and passes the rows that plainly agree with themselves. `bts_repairs` looks at
the few others.
"""

import re
from collections.abc import Mapping, Sequence

import duckdb
import pyarrow as pa

from offblock.ingest.parsing import collisions, dates, places, times, values, words
from offblock.ingest.parsing.tabular import MISSING, Tabular
from offblock.ingest.sources.flight_files import bts_doubts, bts_repairs, status
from offblock.ingest.sources.flight_files.titles import FLIGHTS
from offblock.warehouse.batches import REVISED, Part, RawWriter

NUMBERS = [name for name in FLIGHTS if re.search("^is_|_(clock|minutes|miles)$", name)]
CAUSES = ("carrier", "weather", "nas", "security", "late_aircraft")
# No label rests on these, so a row stays if one of them cannot be read.
MINUTE_DETAILS = (
    *("taxi_out_minutes", "taxi_in_minutes", "air_minutes"),
    *(f"{cause}_delay_minutes" for cause in CAUSES),
)
OPTIONAL = (
    *MINUTE_DETAILS,
    *("distance_miles", "wheels_off_clock", "wheels_on_clock"),
    *("is_destination_reached", "diverted_elapsed_minutes", "diverted_delay_minutes"),
)
DETAILS = (*MINUTE_DETAILS, "tail_number", "cancellation_reason", "diversion_airport")
REASONS = {"a": "carrier", "b": "weather", "c": "nas", "d": "security"}
LARGEST_NUMBER = 20_000
REPAIRED_AT_ONCE = 50_000
ROUTE = ("carrier", "flight_number", "origin", "destination")
KEY = collisions.Key(
    "flight",
    (
        *(*ROUTE, "flight_date", "has_departure_columns", "has_arrival_columns"),
        f"""coalesce({bts_doubts.minutes("scheduled_departure_clock")}, (14400
            + {bts_doubts.minutes("actual_departure_clock")} - departure_delay_minutes) % 1440)""",
    ),
    (*ROUTE, "route", "flight_date", "year", "month", "day", "scheduled_departure_clock"),
    first="departure_delay_minutes desc nulls last, actual_departure_clock desc nulls last",
    stays="flight_number is null",
    has_twins=True,
)


def read(out: RawWriter, table: Tabular, options: Mapping[str, str]) -> None:
    has = table.columns
    table.require("flight date", "flight_date" in has or {"year", "month", "day"} <= has, "date")
    table.require("carrier", "carrier" in has, "carrier (or --set carrier=XX)")
    table.require("origin", "origin" in has, "origin")
    table.require("destination", "destination" in has, "destination")
    table.require(
        "scheduled departure, nor an actual one with its delay",
        "scheduled_departure_clock" in has
        or {"actual_departure_clock", "departure_delay_minutes"} <= has
        or {"scheduled_arrival_clock", "scheduled_elapsed_minutes"} <= has,
        "scheduled_departure (BTS's CRS_DEP_TIME)",
    )
    if options.get("time_zone", times.LOCAL) != times.LOCAL:
        out.remarks.append(
            f"{table.name} has a BTS layout, so its clocks were read as each airport's local time. "
            f"If they are in {options['time_zone']}, retract the load and add "
            "--map scheduled_departure=TITLE."
        )
    elif "scheduled_departure_clock" in table.mapped and "time_zone" not in options:
        out.remarks.append(
            f"{table.name}: clocks were read as each airport's local time. If they are in one "
            "zone, retract the load and add an option such as --time-zone UTC."
        )
    cells = _cells(table)
    columns = frozenset({*cells, *_derived(frozenset(cells))})
    layout = bts_repairs.Layout(columns, _has_bts_departure(table))
    if not layout.has_departure and not layout.has_arrival:
        out.remarks.append(f"{table.name} has no actual times or delays, so it gives no outcomes.")
    _repair(out, _write(out, table, options, cells, layout), layout)
    collisions.settle(out, table, "bts_flights", KEY)


def _has_bts_departure(table: Tabular) -> bool:
    """Whether the actual departure is under BTS's titles, and not the user's or Offblock's own."""
    is_own = table.has_title("actual_departure", "actual_departure_at", "departure_delay_minutes")
    return not is_own and not (table.columns - table.mapped).isdisjoint(bts_doubts.DEPARTURE)


def _write(
    out: RawWriter,
    table: Tabular,
    options: Mapping[str, str],
    cells: Mapping[str, str],
    layout: bts_repairs.Layout,
) -> Part:
    def write(day: str) -> Part:
        return table.write(out, "bts_flights", _query(table, {"flight_date": day, **cells}, layout))

    if {"year", "month", "day"} <= table.columns:
        parts = ", ".join(values.whole(name, may_group=True) for name in ("year", "month", "day"))
        return write(f"try(make_date({parts}))")
    try:
        # ISO dates need no survey of the file's spellings. Any other stops this at once.
        return write("if(flight_date like '____-%', flight_date, 'not ISO')::date")
    except duckdb.ConversionException:
        dates.add_dates(table, "flight_date", options)
        return write("(select dates.day from dates where spelling = trim(flight_date))")


def _repair(out: RawWriter, typed: Part, layout: bts_repairs.Layout) -> None:
    """Write the rows marked `REVISED` again, each mended or else set aside."""
    doubtful = f"""select flights.* exclude (batch_id, loaded_at, is_simulated),
            origins.time_zone as origin_zone, ends.time_zone as destination_zone
        from {out.rows_of(typed)} as flights
        {places.joined("origins", "origin", "flight_date")}
        {places.joined("ends", "destination", "flight_date")}
        where problem = '{REVISED}'"""
    with out.con.cursor() as cursor:
        for batch in cursor.sql(doubtful).to_arrow_reader(REPAIRED_AT_ONCE):
            rows = [bts_repairs.repaired(row, layout) for row in batch.to_pylist()]
            out.con.register("repaired", pa.Table.from_pylist(rows, batch.schema))
            out.write("bts_flights", "from repaired")


def _cells(table: Tabular) -> dict[str, str]:
    """SQL for each column's value.

    A quick test settles nearly every cell, and only the rest go through the slow, general parser.
    """
    has = table.columns
    cells = {"carrier": _carrier()}
    cells |= {name: places.spelling(name) for name in ("origin", "destination")}
    cells |= {name: _number(name) for name in _numbers(table)}
    if "flight_number" in has:
        careful = values.flight_numbers(table, "flight_number")
        is_plain = "try_cast(flight_number as uinteger)::varchar = flight_number"
        cells["flight_number"] = f"if({is_plain}, flight_number, {careful})"
    if "tail_number" in has:
        careful = values.tail_number(_trimmed("tail_number"))
        cells["tail_number"] = (
            f"if(regexp_full_match(tail_number, 'N[1-9][0-9A-Z]{{1,5}}'), tail_number, {careful})"
        )
    if "cancellation_reason" in has:
        word = words.folded("cancellation_reason")
        cases = " ".join(
            f"when {word} in ('{code}', '{name}') then '{name}'" for code, name in REASONS.items()
        )
        cells["cancellation_reason"] = (
            f"case when cancellation_reason is null then null {cases} end"
        )
    if "diversion_airport" in has:
        cells["diversion_airport"] = f"upper({_trimmed('diversion_airport')})"
    if "status" in has and "is_cancelled" not in has:
        cells["status"] = status.of(table)
    return cells


def _numbers(table: Tabular) -> list[str]:
    """The numeric columns to read. A runway clock is read only in place of a missing column."""
    spare = {
        "wheels_off_clock": {"taxi_out_minutes", "actual_departure_clock"},
        "wheels_on_clock": {"taxi_in_minutes", "actual_arrival_clock"},
    }
    unneeded = {name for name, others in spare.items() if others <= table.columns}
    return [name for name in NUMBERS if name in table.columns - unneeded]


def _derived(has: frozenset[str]) -> dict[str, str]:
    """SQL, over the typed cells, for the columns that the file lacks but implies."""
    found = {}
    for end, runway, taxi, sign, columns in (
        ("departure", "wheels_off_clock", "taxi_out_minutes", "-", bts_doubts.DEPARTURE),
        ("arrival", "wheels_on_clock", "taxi_in_minutes", "+", bts_doubts.ARRIVAL_TIMES),
    ):
        gate, wheels = f"actual_{end}_clock", bts_doubts.minutes(f"nullif(read_{runway}, 0)")
        other = "arrival" if end == "departure" else "departure"
        if {runway, gate} <= has and taxi not in has:
            at_gate = bts_doubts.minutes(f"read_{gate}")
            found[taxi] = f"(2880 {sign} ({at_gate} - {wheels})) % 1440"
        if not has.isdisjoint(columns):
            continue
        if {f"{other}_delay_minutes", "actual_elapsed_minutes", "scheduled_elapsed_minutes"} <= has:
            lost = "(nullif(read_actual_elapsed_minutes, 0) - read_scheduled_elapsed_minutes)"
            found[f"{end}_delay_minutes"] = f"read_{other}_delay_minutes {sign} {lost}"
        elif {runway, taxi} <= has:
            # From 1 to 1440, since midnight is written 2400. The 20 days keep the sum positive.
            minutes = f"(({wheels} {sign} read_{taxi} + 28799) % 1440 + 1)"
            found[gate] = f"{minutes} // 60 * 100 + {minutes} % 60"
    return found


def _query(table: Tabular, cells: Mapping[str, str], layout: bts_repairs.Layout) -> str:
    numbers = _numbers(table)
    quick = [f"try_cast({name} as double) as quick_{name}" for name in numbers]
    typed = f"""select *, {", ".join(f"{cell} as read_{name}" for name, cell in cells.items())}
        from (select *, {", ".join(quick)} from untrimmed)"""
    derived = _derived(frozenset(cells))
    absent = {
        name: "null::boolean" if name.startswith("is_") else "null::integer"
        for name in NUMBERS
        if name not in layout.columns
    }
    added = "".join(f", {cell} as read_{name}" for name, cell in (derived | absent).items())
    placed = f"""select typed.* {added}, origins.iata as origin_code, ends.iata as destination_code,
            ends.january_offset - origins.january_offset as january_shift,
            ends.july_offset - origins.july_offset as july_shift,
            {places.is_out_of_use("origins", "read_flight_date")}
                or {places.is_out_of_use("ends", "read_flight_date")} as is_out_of_use
        from ({typed}) as typed
        {places.joined("origins", "read_origin", "read_flight_date")}
        {places.joined("ends", "read_destination", "read_flight_date")}"""
    notes = _notes(table)
    is_noted = " or ".join(f"({when})" for when, _ in notes)
    checked = f"""select *, {_problem(numbers, layout)} as problem,
            if({is_noted}, {values.notes(notes)}, null) as note
        from ({bts_doubts.with_spans(placed)})"""
    shown = {name: f"read_{name}" for name in [*cells, *derived]} | {
        "origin": "origin_code",
        "is_cancelled": "coalesce(read_is_cancelled, if(problem is null, false, null))",
        "destination": "coalesce(destination_code, read_destination)",
        "has_departure_columns": str(not table.columns.isdisjoint(bts_doubts.DEPARTURE)),
        "has_arrival_columns": str(not table.columns.isdisjoint(bts_doubts.ARRIVAL_TIMES)),
        "stated_details": status.stated_details(layout.columns, DETAILS),
    }
    listed = ", ".join(f"{cell} as {name}" for name, cell in shown.items())
    return f"""select {listed}, problem, note,
            if(problem is null and note is null, null, {table.row_text()}) as row_text
        from ({checked})"""


def _is_blank(name: str) -> str:
    return f"({name} is null or trim({name}) in {MISSING})"


def _trimmed(name: str) -> str:
    return f"if({_is_blank(name)}, null, trim({name}))"


def _is_unread(name: str) -> str:
    return f"read_{name} is null and not {_is_blank(name)}"


def _carrier() -> str:
    """SQL for the carrier. `NA` is one, so only an empty cell is missing."""
    is_bare = "carrier >= '0' and carrier < '[' and strlen(carrier) = 2"
    return f"upper(if({is_bare}, carrier, nullif(trim(carrier), '')))"


def _number(name: str) -> str:
    """SQL for a flag, clock, distance or number of minutes. `quick_*` is the cell as a double."""
    quick = f"quick_{name}"
    if name.startswith("is_"):
        return (
            f"case when {quick} = 0 then false when {name} is not null then {values.flag(name)} end"
        )
    is_clock, is_distance = name.endswith("_clock"), name.endswith("_miles")
    careful = values.clock(name) if is_clock else values.whole(name, may_group=is_distance)
    is_in_range = values.is_clock(f"{quick}::integer") if is_clock else "true"
    if name in MINUTE_DETAILS:
        is_in_range, careful = f"{quick} >= 0", f"if({careful} >= 0, {careful}, null)"
    # No flight is `2.000` miles long unless that is two thousand. As a clock it could be either.
    thousands = "null" if is_clock else f"1000 * {quick}::integer"
    grouped = f"when {quick} between 1 and 9 and {name} like '_.000' then {thousands}"
    return f"""case
        {grouped if is_clock or is_distance else ""}
        when abs({quick}) <= {LARGEST_NUMBER} and {quick} = floor({quick})
            then if({is_in_range}, {quick}::integer, null)
        when {_is_blank(name)} then null
        when abs({careful}::bigint) <= {LARGEST_NUMBER} then {careful} end"""


def _notes(table: Tabular) -> list[tuple[str, str]]:
    """The conditions under which a row is kept with a note, each with that note."""
    unread = {name: _is_unread(name) for name in _numbers(table) if name in OPTIONAL}
    if "tail_number" in table.columns:
        is_garbled = values.is_garbled_tail(_trimmed("tail_number"))
        unread["tail_number"] = f"read_tail_number is null and {is_garbled}"
    if "cancellation_reason" in table.columns:
        # Some files fill this column in for the flights that flew, as with `N`.
        unread["cancellation_reason"] = (
            f"read_is_cancelled is not false and {_is_unread('cancellation_reason')}"
        )
    return [
        *((when, f"unreadable {name}") for name, when in unread.items()),
        ("is_out_of_use", places.OUT_OF_USE_NOTE),
        (bts_doubts.is_arrival_untimed(), status.NO_ARRIVAL_NOTE),
    ]


def _problem(numbers: Sequence[str], layout: bts_repairs.Layout) -> str:
    """SQL for why a row is set aside, or `REVISED` for one that `bts_repairs` must look at."""
    checks = [
        (
            "not coalesce(read_flight_date between '1970-01-01' and '2099-12-31', false)",
            "no usable date",
        ),
        ("read_carrier is null", "no carrier"),
        ("origin_code is null", "unknown origin"),
        (
            "destination_code is null and (read_destination glob '[A-Z][A-Z][A-Z]') is not true",
            "unknown destination",
        ),
        *((_is_unread(name), f"unreadable {name}") for name in numbers if name not in OPTIONAL),
        *((doubt, REVISED) for doubt in bts_doubts.of(layout.columns)),
    ]
    return values.first_problem(checks)
