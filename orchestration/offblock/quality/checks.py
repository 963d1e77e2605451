"""Runs a task's contracts and leak audit on the rows that are about to be published."""

from dataclasses import asdict
from pathlib import Path

from offblock.base import store
from offblock.quality import audit, gate
from offblock.warehouse import declarations, tables
from offblock.warehouse.publish import unpublished_rows
from offblock.warehouse.run import Run
from offblock_expectations.declarations import KNOWN_WHEN, Table
from offblock_expectations.findings import Finding

NIGHTLY_CUTOFFS = 2


def contracted(task: str) -> list[Table]:
    """The marts that exist before training, and so can block it."""
    return [table for table in declarations.marts(task) if table.written_by in (None, "plan")]


def docs_folder(run: Run, task: str) -> Path:
    return run.home.reports / "data-docs" / task


def check(run: Run, task: str, *, with_audit: bool = True) -> list[Finding]:
    """Every finding. Unless one blocks, the task may go on to train, score and publish."""
    from offblock_expectations.validation import validate

    with run.step(task, "checking contracts"), run.connect() as con:
        gate.unmark(con, task, "checks")
        gate.require(con, task, "build")
        queries = unpublished_rows(run.home, con, contracted(task))
        store.remove(docs_folder(run, task))
        findings = validate(con, queries, docs_folder(run, task))
    if with_audit and audit.feature_marts(task):
        with run.step(task, "auditing for leaks"):
            findings += audit.audit(run, task, NIGHTLY_CUTOFFS)
    notable = [asdict(finding) for finding in findings if finding.status != "passed"]
    run.note(findings={task: notable})
    if blocking := [finding for finding in findings if finding.blocks]:
        run.report(task, "failed", "\n".join(map(str, blocking)))
        return findings
    with run.connect() as con:
        rows = [{**asdict(finding), "checked_at": run.as_of} for finding in findings]
        tables.write_shared(con, "marts.check_results", task, rows)
        tables.write_shared(con, "marts.availability_audit", task, _availability(task))
        gate.mark(con, task, "checks")
    return findings


def _availability(task: str) -> list[dict[str, object]]:
    return [
        {
            "mart": table.name,
            "column_name": column.name,
            "role": column.role,
            "known_when": KNOWN_WHEN[column.known][0],
            "is_kept": column.name in table.model_inputs,
            "reason": _reason(table, column.name, column.is_known_in_time),
            "description": column.description,
        }
        for table in declarations.marts(task)
        for column in table.columns
    ]


def _reason(table: Table, name: str, is_known_in_time: bool) -> str:
    if name in table.model_inputs:
        return "A declared feature, known by the cutoff."
    if is_known_in_time:
        return "Known in time, but not declared as a feature."
    return "Not known when the prediction is made."
