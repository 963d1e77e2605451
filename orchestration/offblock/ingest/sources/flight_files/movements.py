"""An airport's own record: a row for each arrival or departure, with times as instants."""

from collections.abc import Mapping

from offblock.ingest.parsing import collisions, places, times, values, words
from offblock.ingest.parsing.tabular import Tabular
from offblock.ingest.sources.flight_files import status
from offblock.warehouse.batches import RawWriter

REQUIRED = ("airport", "direction", "carrier", "other_airport", "scheduled_at")
DETAILS = ("gate", "tail_number", "aircraft_type")
DIRECTIONS = {
    "arrival": ("arrival", "arrivals", "arr", "a", "in", "inbound", "gelis", "varis"),
    "departure": ("departure", "departures", "dep", "d", "out", "outbound", "gidis", "kalkis"),
}
MOST_DAYS_OFF = 14
# A clock with no date is at most so much before the time that it is compared with.
EARLY = "interval 3 hours"
KEY = collisions.Key(
    "movement",
    (*REQUIRED, "flight_number"),
    (*REQUIRED, "flight_number", "flight_date"),
    first="is_estimated, actual_at desc nulls last, tail_number",
    stays="flight_number is null",
    has_twins=True,
)


def read(out: RawWriter, table: Tabular, options: Mapping[str, str]) -> None:
    for name in REQUIRED:
        table.require(f"{name} column", name in table.columns, name)
    has_outcome = table.columns & {"actual_at", "estimated_at", "delay_minutes"}
    table.require("actual_at column", has_outcome, "actual_at")
    read = times.survey(
        table, ["scheduled_at", "actual_at", "estimated_at"], options, "flight_date"
    )
    due_day = f"coalesce({read.day('scheduled_at')}, {read.day('flight_date')})"
    placed = f"""select source.*, {due_day} as day, {places.spelling("airport")} as own_spelling,
            {places.spelling("other_airport")} as other_spelling, {status.of(table)} as said
        from source"""
    scheduled = f"""select placed.*, own.iata as own_code, own.time_zone as own_zone,
            coalesce(other.iata, regexp_extract(other_spelling, '^[A-Z]{{3}}$')) as other_code,
            {places.is_out_of_use("own", "day")} or {places.is_out_of_use("other", "day")}
                as is_out_of_use,
            {read.instant("scheduled_at", "own.time_zone", "day")} as due_at
        from ({placed}) as placed
        {places.joined("own", "own_spelling", "day")}
        {places.joined("other", "other_spelling", "day")}"""
    outcomes = {
        name: read.instant(name, "own_zone", "day", f"due_at - {EARLY}")
        for name in ("actual_at", "estimated_at")
    }
    # Beside a column of actual times, an estimate stands in only for a flight said to have flown.
    is_estimate_used = "said in ('flown', 'estimated')" if "actual_at" in table.columns else "true"
    direction = " ".join(
        f"when {words.folded('direction')} in {own} then '{name}'"
        for name, own in DIRECTIONS.items()
    )
    typed = f"""
        select
            own_code as airport,
            case {direction} end as direction,
            upper({table.text("carrier")}) as carrier,
            {values.flight_numbers(table, "flight_number")} as flight_number,
            nullif(other_code, '') as other_airport,
            due_at as scheduled_at,
            {outcomes["actual_at"]} as given_at,
            if({is_estimate_used}, {outcomes["estimated_at"]}, null) as estimate_at,
            {values.whole(table.value("delay_minutes"))} as delay,
            {table.value("actual_at")} is not null as has_actual,
            {is_estimate_used} and {table.value("estimated_at")} is not null as has_estimate,
            {table.value("delay_minutes")} is not null as has_delay,
            upper({table.value("gate")}) as gate,
            {values.tail_number(table.value("tail_number"))} as tail_number,
            {values.is_garbled_tail(table.value("tail_number"))} as is_tail_garbled,
            upper({table.value("aircraft_type")}) as aircraft_type,
            said,
            is_out_of_use,
            {table.row_text()} as row_text
        from ({scheduled})"""
    timed = f"""select *,
            coalesce(given_at, estimate_at, scheduled_at + to_minutes(delay)) as time_at,
            {status.IS_UNTIMED} as is_untimed
        from ({typed})"""
    query = f"""select *,
            if(is_untimed, null, time_at) as actual_at,
            said is not distinct from 'cancelled' as is_cancelled,
            said is not distinct from 'diverted' as is_diverted,
            coalesce(said = 'estimated', false) or (given_at is null and estimate_at is not null)
                as is_estimated,
            {status.stated_details(table.columns, DETAILS)} as stated_details,
            {_problem(read)} as problem,
            {_note()} as note
        from ({timed})"""
    table.write(out, "movements", query)
    collisions.settle(out, table, "movements", KEY)


def delay_disagrees(scheduled: str, actual: str, delay: str) -> str:
    """SQL. Seconds may be cut off or rounded, and a delay may be floored at zero."""
    minutes = f"(epoch({actual}) - epoch({scheduled})) / 60"
    return f"(abs({minutes} - {delay}) > 1 and not ({delay} = 0 and {minutes} < 0))"


def is_far_off(scheduled: str, actual: str) -> str:
    return f"abs(epoch({actual}) - epoch({scheduled})) > {MOST_DAYS_OFF} * 86400"


def _problem(read: times.Times) -> str:
    return values.first_problem(
        [
            ("airport is null", "unknown airport"),
            ("direction is null", "direction is neither arrival nor departure"),
            ("carrier is null", "no carrier"),
            ("other_airport is null", "other_airport is not an IATA code"),
            ("scheduled_at is null", read.fault("scheduled_at")),
            ("year(scheduled_at) not between 1970 and 2099", "no usable date"),
            ("is_untimed", None),
            ("has_actual and given_at is null", read.fault("actual_at")),
            ("has_estimate and time_at is null", read.fault("estimated_at")),
            ("has_delay and time_at is null", "unreadable delay_minutes"),
            (
                is_far_off("scheduled_at", "time_at"),
                f"actual_at is over {MOST_DAYS_OFF} days from scheduled_at",
            ),
            (
                delay_disagrees("scheduled_at", "time_at", "delay"),
                "its schedule, actual time and delay disagree",
            ),
        ]
    )


def _note() -> str:
    return values.notes(
        [
            (f"said = '{status.UNREAD}'", status.UNREAD_NOTE),
            ("said = 'scheduled' and has_actual", status.UNFLOWN_NOTE),
            ("is_out_of_use", places.OUT_OF_USE_NOTE),
            ("is_tail_garbled", "unreadable tail_number"),
            ("has_delay and delay is null", "unreadable delay_minutes"),
        ]
    )
