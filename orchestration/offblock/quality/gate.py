"""Remembers which steps the work file's present content has passed.

A blocking Dagster check stops only its direct dependants, and any asset can be launched alone.
So training, scoring and publishing each ask here as well.
"""

from collections.abc import Collection
from datetime import datetime

from offblock.base.errors import OffblockError
from offblock.quality import audit
from offblock.records.ledger import Status
from offblock.warehouse import versions
from offblock.warehouse.build import NotBuiltError
from offblock.warehouse.connection import Connection, scalar
from offblock.warehouse.project import PROJECT, Project
from offblock.warehouse.run import Run
from offblock_expectations.declarations import Table
from offblock_expectations.suites import contracts_of

MODELLING = ("train", "monitor", "score")


def contracts(project: Project, task: str) -> dict[Table, list[str]]:
    """The contracts of the marts that exist before training, and so can block it.

    A user's mart has its dbt tests instead, unless it is a feature.
    """
    return {
        table: contracts_of(table) + [audit.CONTRACT] * bool(table.requests)
        for table in project.marts(task)
        if table.written_by in (None, "read") and (table.requests or not table.file)
    }


def later_contracts(project: Project, task: str) -> dict[Table, list[str]]:
    """Those of the marts that training and scoring write, and of the task's rows in shared ones."""
    own = [table for table in project.marts(task) if table.written_by in MODELLING]
    return {table: contracts_of(table) for table in (*own, *project.marts("shared"))}


def reopen(run: Run, con: Connection, task: str, names: Collection[str]) -> None:
    """Forget what rests on these tables, because they are about to be built as of this run."""
    own = contracts(run.project, task).items()
    checks = [_step(table, c) for table, each in own if table.qualified in names for c in each]
    forget(con, task, [*checks, *MODELLING])
    mark(run, con, task, "build")


def mark(
    run: Run,
    con: Connection,
    task: str,
    step: str,
    status: Status = "published",
    note: str = "",
    version: str = "",
) -> None:
    forget(con, task, [step])
    row = [task, step, version, run.as_of, status, note]
    con.execute("insert into control.steps values (?, ?, ?, ?, ?, ?)", row)


def mark_check(run: Run, con: Connection, table: Table, contract: str, has_passed: bool) -> None:
    forget(con, table.task, [_step(table, contract)])
    if has_passed:
        version = versions.read(con)[table.qualified].version
        mark(run, con, table.task, _step(table, contract), version=version)


def forget(con: Connection, task: str, steps: Collection[str]) -> None:
    con.execute("delete from control.steps where task = ? and step in ?", [task, list(steps)])


def outcomes(con: Connection, task: str) -> dict[str, tuple[Status, str]]:
    """The status and note of each modelling step that has run since the task was built."""
    query = "select step, status, note from control.steps where task = ? and step in ?"
    rows = con.execute(query, [task, list(MODELLING)]).fetchall()
    return {step: (status, note) for step, status, note in rows}


def built_as_of(con: Connection, tasks: Collection[str]) -> datetime | None:
    """The as-of time of the latest build of these tasks, or else of any."""
    query = "select as_of from control.steps where step = 'build' order by task in ? desc, 1 desc"
    found: datetime | None = scalar(con, query, ["", *tasks])
    return found


def require(run: Run, con: Connection, task: str) -> None:
    """Raise unless the task is built as of this run, and it and those that it reads are checked."""
    project = run.project
    if task == PROJECT and project.fault:
        raise OffblockError(project.fault)
    nodes, built = project.of_task(task), versions.read(con)
    expected = versions.expected(con, project, nodes, run.as_of)
    remedy = (
        f"The last good version stays. `offblock run --select {task}` does every step in order."
    )
    for name in (node.qualified for node in nodes if node.is_stored):
        if built[name].version != expected[name]:
            raise NotBuiltError(f"{name} is out of date, or failed a test. {remedy}")
    if run.needs_checks:
        for each in [task, *project.upstream_tasks(task)]:
            for table, contract in _unchecked(run, con, each):
                raise NotBuiltError(
                    f"{table.qualified} has not passed its {contract} check. {remedy}"
                )


def require_audited(run: Run, con: Connection, task: str) -> None:
    """For a backtest, which a leak in a user's feature would flatter."""
    if run.project.fault:
        raise OffblockError(run.project.fault)
    built, unchecked = versions.read(con), {table for table, _ in _unchecked(run, con, task)}
    for table in run.project.user_features(task):
        is_current = built[table.qualified].code == run.project.nodes[table.qualified].code
        if table in unchecked or not is_current:
            raise OffblockError(
                f"{table.file} has not passed the leak audit as it is. Run `offblock build`."
            )


def _unchecked(run: Run, con: Connection, task: str) -> list[tuple[Table, str]]:
    query = "select step, version from control.steps where task = ?"
    passed, built = dict(con.execute(query, [task]).fetchall()), versions.read(con)
    return [
        (table, contract)
        for table, own in contracts(run.project, task).items()
        for contract in own
        if passed.get(_step(table, contract)) != built[table.qualified].version
        and not (run.is_replay and contract == audit.CONTRACT)
    ]


def _step(table: Table, contract: str) -> str:
    return f"{contract} of {table.name}"
