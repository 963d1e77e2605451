"""Splits a large rebuild of the flights by date, so that memory is flat and time is linear."""

from collections.abc import Collection, Mapping
from datetime import date, timedelta
from typing import Protocol

from offblock import declarations
from offblock.warehouse.connection import Connection, exists

DOMAINS = ("flights", "flights_as_of")
# Each day of these depends on the raw rows in reach of it, and on no other built day.
TABLES = (
    "facts.fct_schedules",
    "facts.fct_departures",
    "facts.fct_arrivals",
    "facts.fct_flight_updates",
    "marts.flights",
)
MOST_ROWS = 2_000_000


class HasParents(Protocol):
    @property
    def parents(self) -> tuple[str, ...]: ...


def spans(con: Connection) -> list[tuple[date, date]]:
    """First and last days that cover all time, with a bounded number of rows to build between."""
    facts, marts = (f"(select day from control.stale_days where domain = '{d}')" for d in DOMAINS)
    rows_to_build = [
        f"select {table.by_day.column}::date as day from {table.qualified} where day in {facts}"
        for table in declarations.raw_tables()
        if table.by_day and table.by_day.domain in DOMAINS
    ]
    if exists(con, "facts.fct_schedules"):
        # The raw views leave out a day whose facts are built, though its marts may not be.
        rows_to_build.append(
            f"""select flight_date from facts.fct_schedules
            where flight_date in ({marts} except {facts})"""
        )
    query = f"select day, count(*) from ({' union all '.join(rows_to_build)}) group by 1 order by 1"
    starts, rows = [date.min], 0
    for day, count in con.execute(query).fetchall():
        if rows and rows + count > MOST_ROWS:
            starts.append(day)
            rows = 0
        rows += count
    ends = [start - timedelta(1) for start in starts[1:]]
    return list(zip(starts, [*ends, date.max], strict=True))


def passes(models: Mapping[str, HasParents], wanted: Collection[str]) -> tuple[set[str], set[str]]:
    """The models to build for each span, and those to build once afterwards, as `schema.name`."""

    def with_inputs(names: Collection[str]) -> set[str]:
        inputs = {p for name in names for p in models[name].parents if p in wanted} - set(TABLES)
        return {*names, *with_inputs(inputs)} if inputs else set(names)

    each = with_inputs([name for name in TABLES if name in wanted])
    return each, with_inputs(set(wanted) - each)
