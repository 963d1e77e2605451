"""Splits a large rebuild by date, so that memory is flat and time is linear."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import date, timedelta

from offblock.warehouse.connection import Connection
from offblock.warehouse.project import Project

ALL_TIME = date.min, date.max


@dataclass
class Split:
    tables: tuple[str, ...]
    """No day of these depends on another of their days."""
    work: Callable[[Connection], str]
    """Gives a query with a `day` for each row that there is to build."""
    most_rows: int

    def passes(
        self, con: Connection, project: Project, wanted: set[str]
    ) -> list[tuple[set[str], tuple[date, date]]]:
        """The tables to build and their first and last day: some span by span, the rest once."""

        def with_inputs(names: Collection[str]) -> set[str]:
            inputs = {p for name in names for p in project.nodes[name].parents if p in wanted}
            inputs -= set(self.tables)
            return {*names, *with_inputs(inputs)} if inputs else set(names)

        each = with_inputs(wanted.intersection(self.tables))
        if not each or len(spans := self._spans(con)) < 2:
            return [(wanted, ALL_TIME)]
        return [*((each, span) for span in spans), (with_inputs(wanted - each), ALL_TIME)]

    def _spans(self, con: Connection) -> list[tuple[date, date]]:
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


def stale(domain: str) -> str:
    """SQL for the days of a domain that are being rebuilt."""
    return f"(select day from control.stale_days where domain = '{domain}')"
