"""An airport's own record: a row for each arrival or departure, with times as instants."""

from collections.abc import Mapping

from offblock.ingest.parsing import values
from offblock.ingest.parsing.tabular import Tabular
from offblock.warehouse.batches import RawWriter

REQUIRED = ("airport", "direction", "carrier", "other_airport", "scheduled_at", "actual_at")
OPTIONAL = ("flight_number", "gate", "tail_number", "aircraft_type")
MOST_DAYS_OFF = 14
ALIASES = {name: (name,) for name in REQUIRED + OPTIONAL}


def read(out: RawWriter, table: Tabular, options: Mapping[str, str]) -> None:
    for name in REQUIRED:
        table.require(f"{name} column", name in table.columns, name)
    values.add_airports(out.con)
    actual, zone = table.value("actual_at"), options.get("time_zone")
    not_a_time = "is not an ISO time" + ("" if zone else " with Z or an offset (see --time-zone)")
    problem = values.first_problem(
        [
            ("airport not in (select iata from airports) or airport is null", "unknown airport"),
            ("direction is null", "direction is neither arrival nor departure"),
            ("carrier is null", "no carrier"),
            ("other_airport is null", "other_airport is not an IATA code"),
            ("scheduled_at is null", f"scheduled_at {not_a_time}"),
            ("year(scheduled_at) not between 1970 and 2099", "no usable date"),
            ("has_actual and actual_at is null", f"actual_at {not_a_time}"),
            (
                f"abs(epoch(actual_at) - epoch(scheduled_at)) > {MOST_DAYS_OFF} * 86400",
                f"actual_at is over {MOST_DAYS_OFF} days from scheduled_at",
            ),
        ]
    )
    typed = f"""
        select
            upper({table.text("airport")}) as airport,
            case
                when lower(direction) in ('arrival', 'arrivals', 'arr', 'a') then 'arrival'
                when lower(direction) in ('departure', 'departures', 'dep', 'd') then 'departure'
            end as direction,
            upper({table.text("carrier")}) as carrier,
            {values.flight_number(table.value("flight_number"))} as flight_number,
            nullif(regexp_extract(upper(other_airport), '^[A-Z]{{3}}$'), '') as other_airport,
            {values.instant("scheduled_at", zone)} as scheduled_at,
            {values.instant(actual, zone)} as actual_at,
            {actual} is not null as has_actual,
            upper({table.value("gate")}) as gate,
            {values.tail_number(table.value("tail_number"))} as tail_number,
            upper({table.value("aircraft_type")}) as aircraft_type,
            {table.row_text()} as row_text
        from source"""
    table.write(out, "movements", f"select *, {problem} as problem from ({typed})")
