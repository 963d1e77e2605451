"""Splits a large rebuild by date, so that memory is flat and time is linear."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from offblock.warehouse.connection import Connection, scalar
from offblock.warehouse.project import Project

ALL_TIME = date.min, date.max
LIGHT_SHARE = 0.25
Span = tuple[date, date]
Pass = tuple[set[str], Span]


@dataclass
class Split:
    tables: tuple[str, ...]
    """No day of these depends on another of their days."""
    work: Callable[[Connection], str]
    """Gives a query with a `day` for each row that there is to build."""
    most_rows: int
    then: "Split | None" = None
    """For tables whose days read other days of these, and so must wait for all of them."""

    def passes(self, con: Connection, project: Project, wanted: set[str]) -> list[Pass]:
        """The tables to build and their first and last day: some span by span, the rest once."""
        stages = [(own, split._spans(con)) for own, split in self._stages(wanted)]
        if all(len(spans) < 2 for _, spans in stages):
            return [(wanted, ALL_TIME)]
        passes, done = list[Pass](), set[str]()

        def with_inputs(names: Collection[str]) -> set[str]:
            inputs = {p for name in names for p in project.nodes[name].parents if p in wanted}
            inputs -= done
            return {*names, *with_inputs(inputs)} if inputs else set(names)

        for own, spans in stages:
            done |= own
            for span in spans:
                passes.append((each := with_inputs(own), span))
                done |= {name for name in each if _is_whole(project, name)}
        built = {name for names, _ in passes for name in names}
        return [*passes, (with_inputs(wanted - built), ALL_TIME)]

    def is_light(self, con: Connection, wanted: set[str]) -> bool:
        """Whether all that there is to build would fill only a small part of one span."""
        return all(
            scalar(con, f"select count(*) from ({split.work(con)})")
            <= LIGHT_SHARE * split.most_rows
            for _, split in self._stages(wanted)
        )

    def _stages(self, wanted: set[str]) -> Iterator[tuple[set[str], "Split"]]:
        if own := wanted.intersection(self.tables):
            yield own, self
        if self.then:
            yield from self.then._stages(wanted)

    def _spans(self, con: Connection) -> list[Span]:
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


def _is_whole(project: Project, name: str) -> bool:
    """Whether a table comes out the same in every span, so that the first can build it for all."""
    read = (project.tables.get(each) for each in project.ancestors([name]))
    return project.nodes[name].is_stored and not any(table and table.by_day for table in read)


def stale(domain: str) -> str:
    """SQL for the days of a domain that are being rebuilt."""
    return f"(select day from control.stale_days where domain = '{domain}')"
