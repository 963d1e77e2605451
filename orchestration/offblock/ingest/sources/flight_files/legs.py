"""An airline's own record: a row for each leg, with its route and its times as instants."""

from collections.abc import Mapping

from offblock.ingest.parsing import collisions, places, times, values
from offblock.ingest.parsing.tabular import Tabular
from offblock.ingest.sources.flight_files import movements, status
from offblock.ingest.sources.flight_files.movements import EARLY, MOST_DAYS_OFF
from offblock.warehouse.batches import RawWriter

DUE_OUT, WENT_OUT = "scheduled_departure_clock", "actual_departure_clock"
DUE_IN, CAME_IN = "scheduled_arrival_clock", "actual_arrival_clock"
DELAYS = {"departure_delay_minutes": "delay_out", "arrival_delay_minutes": "delay_in"}
ROUTE = ("carrier", "flight_number", "origin", "destination")
KEY = collisions.Key(
    "flight",
    (*ROUTE, "scheduled_departure_at", "has_departure_columns", "has_arrival_columns"),
    (*ROUTE, "route", "flight_date", DUE_OUT),
    first="is_estimated, actual_departure_at desc nulls last, tail_number",
    stays="flight_number is null",
    has_twins=True,
)


def read(out: RawWriter, table: Tabular, options: Mapping[str, str]) -> None:
    table.require("carrier", "carrier" in table.columns, "carrier (or --set carrier=XX)")
    for name in "origin", "destination":
        table.require(name, name in table.columns, name)
    read = times.survey(table, [DUE_OUT, WENT_OUT, DUE_IN, CAME_IN], options, "flight_date")
    is_dated = DUE_OUT not in read.clocks or DUE_OUT in read.respelled
    table.require("flight date", is_dated or "flight_date" in table.columns, "date")
    cells = {
        "carrier": f"upper({table.text('carrier')})",
        "flight_number": values.flight_numbers(table, "flight_number"),
        "origin": "origin_code",
        "destination": "nullif(destination_code, '')",
        "scheduled_departure_at": "due_out",
        "scheduled_arrival_at": "due_in",
        "actual_departure_at": f"if({status.IS_UNTIMED}, null, went_out)",
        "actual_arrival_at": f"if({status.IS_UNTIMED}, null, came_in)",
        "is_cancelled": "said is not distinct from 'cancelled'",
        "is_diverted": "said is not distinct from 'diverted'",
        "is_estimated": "said is not distinct from 'estimated'",
        "gate": f"upper({table.value('gate')})",
        "tail_number": values.tail_number(table.value("tail_number")),
        "aircraft_type": f"upper({table.value('aircraft_type')})",
        "has_departure_columns": str(bool(table.columns & {WENT_OUT, "departure_delay_minutes"})),
        "has_arrival_columns": str(bool(table.columns & {CAME_IN, "arrival_delay_minutes"})),
        "stated_details": status.stated_details(table.columns, movements.DETAILS),
        "problem": _problem(table, read),
        "note": _note(table),
        "row_text": table.row_text(),
    }
    listed = ", ".join(f"{cell} as {name}" for name, cell in cells.items())
    table.write(out, "airline_legs", f"select {listed} from ({_timed(table, read)})")
    collisions.settle(out, table, "airline_legs", KEY)


def _timed(table: Tabular, read: times.Times) -> str:
    """The rows with their airports and four instants. A clock alone follows the time before it."""
    query = f"""select source.*,
            coalesce({read.day(DUE_OUT)}, {read.day("flight_date")}) as due_day,
            {places.spelling("origin")} as origin_spelling,
            {places.spelling("destination")} as destination_spelling,
            {status.of(table)} as said,
            {", ".join(f"{values.whole(table.value(n))} as {own}" for n, own in DELAYS.items())}
        from source"""
    query = f"""select placed.*, origins.iata as origin_code, origins.time_zone as zone_out,
            coalesce(ends.iata, regexp_extract(destination_spelling, '^[A-Z]{{3}}$'))
                as destination_code,
            ends.time_zone as zone_in,
            {places.is_out_of_use("origins", "due_day")}
                or {places.is_out_of_use("ends", "due_day")} as is_out_of_use
        from ({query}) as placed
        {places.joined("origins", "origin_spelling", "due_day")}
        {places.joined("ends", "destination_spelling", "due_day")}"""
    steps = {
        "due_out": read.instant(DUE_OUT, "zone_out", "due_day"),
        "given_out": read.instant(WENT_OUT, "zone_out", "due_day", f"due_out - {EARLY}"),
        "went_out": "coalesce(given_out, due_out + to_minutes(delay_out))",
        "due_in": read.instant(DUE_IN, "zone_in", "due_day", "due_out", is_actual=False),
        "given_in": read.instant(
            CAME_IN, "zone_in", "due_day", f"greatest(due_out, went_out, due_in) - {EARLY}"
        ),
        "came_in": "coalesce(given_in, due_in + to_minutes(delay_in))",
    }
    for name, step in steps.items():
        query = f"select *, {step} as {name} from ({query})"
    return query


def _problem(table: Tabular, read: times.Times) -> str:
    def is_unread(column: str, instant: str) -> str:
        return values.is_unread(table.value(column), instant)

    too_far = f"an actual time is over {MOST_DAYS_OFF} days from the schedule"
    return values.first_problem(
        [
            (f"{table.text('carrier')} is null", "no carrier"),
            ("origin_code is null", "unknown origin"),
            ("nullif(destination_code, '') is null", "unknown destination"),
            ("due_out is null", read.fault("the scheduled departure")),
            ("year(due_out) not between 1970 and 2099", "no usable date"),
            (
                f"zone_in is not null and {is_unread(DUE_IN, 'due_in')}",
                read.fault("the scheduled arrival"),
            ),
            ("due_in <= due_out", "it is due to arrive before it leaves"),
            ("due_in > due_out + interval 2 days", "it is due to arrive days after it leaves"),
            ("said = 'cancelled' and given_out < given_in", "it is cancelled, but arrived"),
            (status.IS_UNTIMED, None),
            (is_unread(WENT_OUT, "given_out"), read.fault("the actual departure")),
            (
                f"zone_in is not null and {is_unread(CAME_IN, 'given_in')}",
                read.fault("the actual arrival"),
            ),
            (
                is_unread("departure_delay_minutes", "went_out"),
                "unreadable departure_delay_minutes",
            ),
            (movements.is_far_off("due_out", "went_out"), too_far),
            (movements.is_far_off("due_out", "came_in"), too_far),
            ("came_in <= went_out", "it arrives before it left"),
            (
                movements.delay_disagrees("due_out", "went_out", "delay_out"),
                "the departure's schedule, time and delay disagree",
            ),
            (
                movements.delay_disagrees("due_in", "came_in", "delay_in"),
                "the arrival's schedule, time and delay disagree",
            ),
        ]
    )


def _note(table: Tabular) -> str:
    arrival = f"coalesce({table.value(CAME_IN)}, {table.value('arrival_delay_minutes')})"
    return values.notes(
        [
            (f"said = '{status.UNREAD}'", status.UNREAD_NOTE),
            ("said = 'scheduled' and went_out is not null", status.UNFLOWN_NOTE),
            ("is_out_of_use", places.OUT_OF_USE_NOTE),
            (values.is_garbled_tail(table.value("tail_number")), "unreadable tail_number"),
            *(
                (values.is_unread(table.value(name), delay), f"unreadable {name}")
                for name, delay in DELAYS.items()
            ),
            (
                f"{arrival} is not null and came_in is null and said is distinct from 'cancelled'",
                status.NO_ARRIVAL_NOTE,
            ),
        ]
    )
