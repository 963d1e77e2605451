"""Builds and tests dbt models. Of those asked for, it runs only what is out of date."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import duckdb

from offblock.base.errors import OffblockError
from offblock.warehouse import days, declarations, meanings, raw, versions
from offblock.warehouse.connection import Connection, existing, identifier, records, scalar
from offblock.warehouse.nodes import DbtTest, Node
from offblock.warehouse.run import Run
from offblock.warehouse.spans import ALL_TIME, Split
from offblock_expectations.findings import Finding, Status, failure_of, show_rows
from offblock_expectations.suites import SHOWN_ROWS

CONTRACT = "dbt_test"
# Two models at once share the memory limit. Only a light build in a small home can afford it.
MOST_RAW_ROWS_FOR_TWO_THREADS = 500_000
STATUSES: dict[str, Status] = {
    "pass": "passed",
    "warn": "warned",
    "fail": "failed",
    "error": "crashed",
}

Scope = Mapping[str, set[date]]


class NotBuiltError(OffblockError):
    """A step was asked for without one that it needs. That says nothing against the data."""


@dataclass
class Outcome:
    seconds: dict[str, float] = field(default_factory=dict)
    """Of each table that dbt built."""
    days: dict[str, int] = field(default_factory=dict)
    """How many days of each growing table it rebuilt."""
    unbuilt: set[str] = field(default_factory=set)
    """The tables that failed, or that dbt left out after a failure."""
    errors: list[str] = field(default_factory=list)
    findings: dict[DbtTest, Finding] = field(default_factory=dict)

    @property
    def failure(self) -> str:
        return "\n".join([*self.errors, failure_of(self.findings.values())]).strip()


def build(
    run: Run,
    con: Connection,
    names: Collection[str],
    tests: Collection[DbtTest] = (),
    split: Split | None = None,
    *,
    is_forced: bool = False,
) -> Outcome:
    """Bring the named tables up to date with the plan, and test those that are built.

    `tests` run in any case. `is_forced` also builds the tables that are up to date, except growing
    ones. A growing table with stale days brings along the scoped tables that feed it.
    """
    return _Build(run, con, [n for n in run.project.nodes.values() if n.qualified in names]).go(
        tests, split, is_forced
    )


class _Build:
    def __init__(self, run: Run, con: Connection, asked: list[Node]) -> None:
        self.run, self.con, self.asked, self.project = run, con, asked, run.project
        self.before, self.present, self.outcome = versions.read(con), existing(con), Outcome()
        self.expected = versions.expected(con, self.project, asked, run.as_of)
        self.threads = 1

    def go(self, tests: Collection[DbtTest], split: Split | None, is_forced: bool) -> Outcome:
        con, nodes = self.con, self.project.nodes
        stale = {node.qualified: self._prepare(node) for node in self.asked}
        due = {n.qualified for n in self.asked if self._is_due(n, stale[n.qualified], is_forced)}
        growing = {name: rule.domain for name in due if (rule := nodes[name].by_day)}
        feeders = self.project.ancestors(growing, only_scoped=True)
        due |= {n for n in feeders if nodes[n].materialized != "view" or self._is_new(nodes[n])}
        self._require_inputs(due, tests)

        scope = defaultdict[str, set[date]](set)
        for name, domain in growing.items():
            scope[domain] |= stale[name]
        self.outcome.days = {name: len(scope[domain]) for name, domain in growing.items()}
        unsound = self._unsound(due)
        versions.invalidate(con, due)
        days.choose(con, scope)
        with self._pruning(due, scope):
            passes = split.passes(con, self.project, due) if split else [(due, ALL_TIME)]
            if split and self._is_small_home() and split.is_light(con, due):
                self.threads = 2
        for number, (these, (first, last)) in enumerate(passes, 1):
            within = {d: {day for day in own if first <= day <= last} for d, own in scope.items()}
            self._run(these, tests if number == len(passes) else (), within, unsound)
            if self.outcome.failure:
                self.outcome.unbuilt |= {name for later, _ in passes[number:] for name in later}
                break
        self._record(due, unsound)
        return self.outcome

    def _is_small_home(self) -> bool:
        rows = (self.before[table.qualified].row_count or 0 for table in declarations.raw_tables())
        return sum(rows) <= MOST_RAW_ROWS_FOR_TWO_THREADS

    def _is_new(self, node: Node) -> bool:
        return node.qualified not in self.present or self.before[node.qualified].code != node.code

    def _stale_days(self, node: Node) -> set[date]:
        if not node.by_day:
            return set()
        wanted = days.planned(self.con, node.by_day.domain)
        return days.differing(wanted, days.built(self.con, node.qualified))

    def _prepare(self, node: Node) -> set[date]:
        """Drop a growing table that other code built. Returns the days to rebuild."""
        con, name, code = self.con, node.qualified, self.before[node.qualified].code
        table = self.project.tables.get(name)
        if table and table.requests and name in self.present and code not in ("", node.code):
            meanings.set_aside(con, table, code, self._stale_days(node))
        elif table and table.requests and name not in self.present:
            meanings.set_aside_published(self.run.home, con, table, node.code)
        if not node.by_day:
            return set()
        if self._is_new(node) or self.run.full_refresh:
            days.record(con, name, days.built(con, name), {})
            con.execute(f"drop table if exists {name}")
            self.present.discard(name)
            versions.record(con, {name: versions.Built(node.code)})
        forced = days.planned(con, node.by_day.domain).keys() & set(self.run.forced_days)
        return self._stale_days(node) | forced

    def _is_due(self, node: Node, stale: set[date], is_forced: bool) -> bool:
        if self._is_new(node) or stale:
            return True
        if node.by_day:
            return False
        # A user's model may read what dbt does not know of. A mart is what the contracts check, so
        # building it again is the way out of a failed one.
        if is_forced or self.run.full_refresh or node.file or node.schema == "marts":
            return True
        return (
            node.is_stored and self.before[node.qualified].version != self.expected[node.qualified]
        )

    def _require_inputs(self, due: set[str], tests: Collection[DbtTest]) -> None:
        readers = {name: self.project.nodes[name].parents for name in sorted(due)}
        for reader, parents in (readers | {test.name: test.parents for test in tests}).items():
            for name in parents:
                is_ours = name in self.project.nodes or name in declarations.tables()
                if is_ours and name not in self.present | due:
                    raise NotBuiltError(
                        f"{reader} reads {name}, which is not built. Its task has no data, or was "
                        "not selected."
                    )

    def _unsound(self, due: set[str]) -> set[str]:
        """The tables that will be built from one that is unfinished, and so stay out of date."""
        nodes, asked = self.project.nodes, [node.qualified for node in self.asked]
        others = (nodes[n] for n in self.project.ancestors(asked) - {*due, *asked} if n in nodes)
        unfinished = {
            node.qualified
            for node in others
            if node.is_stored
            and (
                self._is_new(node)
                or not self.before[node.qualified].version
                or self._stale_days(node)
            )
        }
        return {name for name in asked if unfinished & self.project.ancestors([name])}

    def _run(
        self, names: set[str], tests: Collection[DbtTest], scope: Scope, unsound: set[str]
    ) -> None:
        con, project, outcome = self.con, self.project, self.outcome
        nodes = [node for node in project.nodes.values() if node.qualified in names]
        chosen = [*tests, *(t for t in project.tests if t not in tests and self._is_of(t, nodes))]
        growing = {node.qualified: node.by_day.domain for node in nodes if node.by_day}
        for name, domain in growing.items():
            days.record(con, name, scope[domain], dict.fromkeys(scope[domain], days.UNFINISHED))
        days.choose(con, scope)

        everything: list[Node | DbtTest] = [*nodes, *chosen]
        with self._pruning(names, scope):
            for is_users in False, True:
                parts = [part for part in everything if bool(part.file) == is_users]
                if parts and not outcome.failure:
                    self._invoke(parts)
                else:
                    outcome.unbuilt |= {part.qualified for part in parts if isinstance(part, Node)}

        for name in growing.keys() - self._failed() - unsound:
            days.record(con, name, scope[growing[name]], days.planned(con, growing[name]))

    @contextmanager
    def _pruning(self, names: set[str], scope: Scope) -> Iterator[None]:
        """Meanwhile, the raw views that feed these tables leave out the files of other days."""
        domains = {rule.domain for name in names if (rule := self.project.nodes[name].by_day)}
        pruned = [t for t in declarations.raw_tables() if t.by_day and t.by_day.domain in domains]
        raw.expose(self.run.home, self.con, pruned, scope)
        try:
            yield
        finally:
            raw.expose(self.run.home, self.con, pruned)

    @staticmethod
    def _is_of(test: DbtTest, nodes: list[Node]) -> bool:
        return any(test.parents[:1] == (n.qualified,) and test.task == n.task for n in nodes)

    def _invoke(self, parts: list[Node | DbtTest]) -> None:
        by_id, outcome = {part.unique_id: part for part in parts}, self.outcome
        # Selecting a model selects its unit tests too. Offblock's own are for CI.
        skipped = [] if parts[0].file else ["--exclude-resource-type", "unit_test"]
        # Its growing tables are dropped already, and dbt would drop them again at every span.
        refresh = ["--full-refresh"] if parts[0].file and self.run.full_refresh else []
        threads = [] if parts[0].file else ["--threads", str(self.threads)]
        results = self.project.parsed(parts[0]).run(
            self.run.home,
            ["build", *refresh, *skipped, *threads],
            [part.selector for part in parts],
            lambda name: self.run.say(f"{parts[0].task}: building {name}"),
        )
        for result in results:
            part = by_id.pop(result.node.unique_id, None)
            if isinstance(part, DbtTest):
                if result.status in STATUSES:
                    outcome.findings[part] = self._finding(part, result)
            elif result.status == "error":
                where = (
                    (part.file or part.qualified) if part else "A hook in project/dbt_project.yml"
                )
                outcome.errors.append(f"{where} failed. {' '.join(result.message.split())}")
            if isinstance(part, Node) and result.status == "success":
                seconds = outcome.seconds.get(part.qualified, 0.0) + result.execution_time
                outcome.seconds[part.qualified] = seconds
            elif isinstance(part, Node):
                outcome.unbuilt.add(part.qualified)
        outcome.unbuilt |= {part.qualified for part in by_id.values() if isinstance(part, Node)}

    def _finding(self, test: DbtTest, result: Any) -> Finding:
        status, detail = STATUSES[result.status], result.message or ""
        if status in ("failed", "warned") and result.node.resource_type == "test":
            query = f"from (\n{result.node.compiled_code}\n) limit {SHOWN_ROWS}"
            with suppress(duckdb.Error):
                detail = f"{result.failures:,} rows\n{show_rows(records(self.con, query))}"
        schema, _, name = (test.parents[0] if test.parents else "published.project").partition(".")
        return Finding(name, CONTRACT, test.name, status, detail, schema, test.file)

    def _failed(self) -> set[str]:
        """A user's test of one of Offblock's tables says nothing against that table's own task."""
        blocked = [test for test, finding in self.outcome.findings.items() if finding.blocks]
        nodes = self.project.nodes.values()
        tested = {n.qualified for n in nodes if any(self._is_of(test, [n]) for test in blocked)}
        return self.outcome.unbuilt | tested

    def _record(self, due: set[str], unsound: set[str]) -> None:
        failed, built = self._failed(), {}
        for name in {*due, *self.expected} - self.outcome.unbuilt:
            node, rows = self.project.nodes[name], self.before[name].row_count
            # To count a view would be to run its query.
            if node.materialized == "view":
                rows = None
            elif name in due or self.expected[name] != self.before[name].version:
                rows = scalar(
                    self.con, f"select count(*) from {node.schema}.{identifier(node.name)}"
                )
            is_sound = name not in failed | unsound
            built[name] = versions.Built(node.code, self.expected.get(name, "") * is_sound, rows)
            if is_sound and (table := self.project.tables.get(name)) and table.requests:
                meanings.compare(self.run.home, self.con, table, node.code)
        versions.invalidate(self.con, failed)
        versions.record(self.con, built)
