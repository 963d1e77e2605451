"""Splits a large rebuild by date, so that memory is flat and time is linear."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Protocol

from offblock.warehouse import declarations
from offblock.warehouse.connection import Connection, exists


class HasParents(Protocol):
    @property
    def parents(self) -> tuple[str, ...]: ...


@dataclass
class Split:
    domains: tuple[str, ...]
    tables: tuple[str, ...]
    """No day of these depends on another of their days."""
    work: Callable[[Connection], str]
    """Gives a query with a `day` for each row that there is to build."""
    most_rows: int

    def spans(self, con: Connection) -> list[tuple[date, date]]:
        """First and last days that cover all time, with a bounded number of rows between."""
        query = f"select day, count(*) from ({self.work(con)}) group by day order by day"
        starts, rows = [date.min], 0
        for day, count in con.execute(query).fetchall():
            if rows and rows + count > self.most_rows:
                starts.append(day)
                rows = 0
            rows += count
        ends = [start - timedelta(1) for start in starts[1:]]
        return list(zip(starts, [*ends, date.max], strict=True))

    def passes(
        self, models: Mapping[str, HasParents], wanted: Collection[str]
    ) -> tuple[set[str], set[str]]:
        """The models to build for each span, and those to build once afterwards."""

        def with_inputs(names: Collection[str]) -> set[str]:
            inputs = {p for name in names for p in models[name].parents if p in wanted}
            inputs -= set(self.tables)
            return {*names, *with_inputs(inputs)} if inputs else set(names)

        each = with_inputs([name for name in self.tables if name in wanted])
        return each, with_inputs(set(wanted) - each)


def _stale(domain: str) -> str:
    return f"(select day from control.stale_days where domain = '{domain}')"


def _flights(con: Connection) -> str:
    queries = [
        f"""select {table.by_day.column}::date as day from {table.qualified}
        where day in {_stale("flights")}"""
        for table in declarations.raw_tables()
        if table.by_day and table.by_day.domain == "flights"
    ]
    if exists(con, "facts.fct_schedules"):
        # The raw views leave out a day whose facts are built, though its marts may not be.
        queries.append(
            f"""select flight_date from facts.fct_schedules
            where flight_date in ({_stale("flights_as_of")} except {_stale("flights")})"""
        )
    return " union all ".join(queries)


def _departures(con: Connection) -> str:
    return f"""select distinct flight_id, flight_date as day from facts.fct_schedules
        where day in {_stale("delay")} and origin in (select airport from control.delay_airports)"""


FLIGHTS = Split(
    ("flights", "flights_as_of"),
    (
        "facts.fct_schedules",
        "facts.fct_departures",
        "facts.fct_arrivals",
        "facts.fct_flight_updates",
        "marts.flights",
    ),
    _flights,
    most_rows=2_000_000,
)
DEPARTURES = Split(
    ("delay",), ("marts.delay_features", "marts.delay_inbounds"), _departures, most_rows=35_000
)


def split_of(wanted: Collection[str]) -> Split | None:
    """How to split a build of the models named `schema.name`, if it can be."""
    return next((s for s in (FLIGHTS, DEPARTURES) if not set(s.tables).isdisjoint(wanted)), None)
