"""The steps that read the records, run dbt and check the contracts."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from offblock.products.task import Metadata, Task
from offblock.quality import checks, gate
from offblock.warehouse import build as dbt_build
from offblock.warehouse import reference, tables, versions
from offblock.warehouse.build import NotBuiltError, Outcome
from offblock.warehouse.connection import Connection, existing, scalar
from offblock.warehouse.nodes import DbtTest
from offblock.warehouse.project import PROJECT
from offblock.warehouse.run import Run
from offblock.workflows.reports import Report, Selection
from offblock_expectations.findings import Finding, failure_of


def read(task: Task, run: Run, wanted: Selection) -> Report:
    _ = run.last_load_id  # Taken first, so that it names no load which this run has not read.
    with run.connect() as con:
        task.read(run, con, wanted.assets)
        built = versions.read(con)
        held_in = {a.name: a.table or a.name for a in task.readings if a.name in wanted.assets}
        return Report(
            {
                name: {"rows": built[name].row_count}
                if name.startswith("raw.")
                else count(con, table)
                for name, table in held_in.items()
            }
        )


def build(task: Task, run: Run, wanted: Selection) -> Report:
    if not wanted.assets:
        return test(task, run, wanted)
    everything = {node.qualified for node in run.project.of_task(task.name)}
    with run.connect() as con:
        _require_upstream(run, con, task.name, everything)
        gate.reopen(run, con, task.name, wanted.assets)
        if reason := task.skip_reason(run, con):
            versions.invalidate(con, everything)
            return Report(skipped=reason)
        holidays = count(con, reference.HOLIDAYS)
        tables.write(con, "control.run", [{"as_of": run.as_of}])
        task.plan(run, con)

        # A test that has passed stands until its table is built again.
        passed = {f.rule: f for f in checks.kept(con, task.name) if not f.blocks}
        tests = _tests(run, task.name, wanted)
        is_forced = wanted.assets != everything
        untried = [test for test in tests if is_forced or test.file or test.name not in passed]
        outcome = dbt_build.build(run, con, wanted.assets, untried, task.split, is_forced=is_forced)
        checks.keep(run, con, task.name, list(outcome.findings.values()))
        standing = [
            _on_its_table(passed[test.name], test)
            for test in tests
            if test not in (*outcome.findings, *untried) and test.parents[0] not in outcome.unbuilt
        ]
        made = _describe(con, {*wanted.assets, *outcome.seconds} - outcome.unbuilt, outcome)
        if holidays != (now := count(con, reference.HOLIDAYS)):
            made[reference.HOLIDAYS] = now
    return Report(made, [*outcome.findings.values(), *standing], outcome.failure)


def test(task: Task, run: Run, wanted: Selection) -> Report:
    with run.connect() as con:
        outcome = dbt_build.build(run, con, (), _tests(run, task.name, wanted))
        checks.keep(run, con, task.name, list(outcome.findings.values()))
    return Report(findings=list(outcome.findings.values()), failure=outcome.failure)


def check(task: Task, run: Run, wanted: Selection) -> Report:
    findings = checks.check(run, task.name, wanted.checks)
    return Report(findings=findings, failure=failure_of(findings))


def count(con: Connection, table: str) -> Metadata:
    return {"rows": scalar(con, f"select count(*) from {table}")}


def _require_upstream(run: Run, con: Connection, task: str, own: Iterable[str]) -> None:
    """A task looks at the facts even to plan. dbt's own check covers a user's models."""
    nodes = run.project.nodes
    read = {n for n in run.project.ancestors(own) if n in nodes and nodes[n].task != task}
    if task != PROJECT and (missing := read - existing(con)):
        first = nodes[min(missing)]
        raise NotBuiltError(
            f"{task} reads {first.qualified}, which is not built. `offblock build --select "
            f"{first.task}` builds it."
        )


def _tests(run: Run, task: str, wanted: Selection) -> list[DbtTest]:
    names = {name for _, name in wanted.checks}
    return [test for test in run.project.tests if test.task == task and test.name in names]


def _on_its_table(finding: Finding, test: DbtTest) -> Finding:
    return replace(finding, schema=test.parents[0].partition(".")[0])


def _describe(con: Connection, names: set[str], outcome: Outcome) -> dict[str, Metadata]:
    query = """select schema_name || '.' || table_name,
            list([column_name, data_type] order by column_index)
        from duckdb_columns() where database_name = current_database() group by all"""
    columns: Mapping[str, list[list[str]]] = dict(con.execute(query).fetchall())
    built, made = versions.read(con), {}
    for name in names & columns.keys():
        own: Metadata = {"rows": built[name].row_count, "columns": columns[name]}
        if name in outcome.days:
            own["days rebuilt"] = outcome.days[name]
        if name in outcome.seconds:
            own["seconds"] = round(outcome.seconds[name], 2)
        else:
            own["note"] = "It was up to date, so dbt did not run it."
        made[name] = own
    return made
