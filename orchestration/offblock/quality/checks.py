"""Runs a task's contracts and leak audit on the rows that are about to be published."""

from collections.abc import Collection, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from offblock.base.errors import OffblockError
from offblock.quality import audit, gate, verdicts
from offblock.quality.emptiness import emptied
from offblock.warehouse import build, declarations, tables
from offblock.warehouse.build import NotBuiltError
from offblock.warehouse.connection import Connection, connect, existing, literal, records
from offblock.warehouse.publish import unpublished_rows
from offblock.warehouse.run import Run
from offblock_expectations.declarations import KNOWN_WHEN, Table
from offblock_expectations.findings import Finding, failure_of
from offblock_expectations.suites import CONTRACTS

NIGHTLY_CUTOFFS = 2


def docs_folder(run: Run, task: str) -> Path:
    return run.home.reports / "data-docs" / task


def check(run: Run, task: str, wanted: Collection[tuple[str, str]]) -> list[Finding]:
    """Run the wanted contracts, each given as a table and a name. The gate learns how they did."""
    contracts = gate.contracts(run.project, task)
    validated = [t for t in contracts if any((t.qualified, name) in wanted for name in CONTRACTS)]
    with run.connect() as con:
        if missing := {table for table, _ in wanted} - existing(con):
            raise NotBuiltError(f"{min(missing)} is not built, so it cannot be checked.")
        # The site shows all the marts, so a check of only some leaves it as it is.
        docs = docs_folder(run, task) if len(validated) == len(contracts) else None
        rows = unpublished_rows(run.home, con, validated)
        findings = verdicts.validate(run.home, con, rows, docs)
        if not any(finding.blocks for finding in findings):
            findings += [emptied(run.home, con, table) for table in validated if table.requests]
    # A leak is looked for only in tables that have their keys, or the audit could not run.
    audited = {table for table, name in wanted if name == audit.CONTRACT}
    if audited and not any(f.blocks for f in findings):
        run.say(f"{task}: auditing for leaks")
        findings += audit.audit(run, task, NIGHTLY_CUTOFFS, audited)

    with run.connect() as con:
        con.execute("begin")
        for table, names in contracts.items():
            for name in names:
                if own := [f for f in findings if (f.mart, f.contract) == (table.name, name)]:
                    gate.mark_check(run, con, table, name, not any(f.blocks for f in own))
        keep(run, con, task, findings)
        tables.write_shared(con, "marts.availability_audit", task, _availability(run, task))
        con.execute("commit")
    return findings


def check_written(run: Run, con: Connection, task: str, marts: Collection[Table]) -> list[Finding]:
    """Check marts that Python has written to the work file. Of a shared one, the task's rows."""
    queries = unpublished_rows(run.home, con, marts)
    for table in (table for table in marts if table.task == "shared"):
        queries[table] += f" where task = {literal(task)}"
    findings = verdicts.validate(run.home, con, queries)
    keep(run, con, task, findings)
    return findings


def check_rows(run: Run, rows: Mapping[Table, Any]) -> list[Finding]:
    """Check rows that are about to be written, before they are anywhere."""
    with connect() as con:
        for table, own in rows.items():
            tables.write(con, table.qualified, own)
        return verdicts.validate(
            run.home, con, {table: f"from {table.qualified}" for table in rows}
        )


def require(findings: Collection[Finding], consequence: str) -> None:
    if failure := failure_of(findings):
        raise OffblockError(f"{failure}\n{consequence}")


def keep(run: Run, con: Connection, task: str, findings: Collection[Finding]) -> None:
    """Put findings in place of those checks' earlier ones, and drop checks that no longer exist."""
    contracts = gate.contracts(run.project, task) | gate.later_contracts(run.project, task)
    known = {(table.name, name) for table, names in contracts.items() for name in names}
    tests = {test.name for test in run.project.tests if test.task == task}
    replaced = {(finding.mart, check_name(finding)) for finding in findings}
    rows = [
        row
        for row in records(con, "from marts.check_results where task = ?", task)
        for name in [row["rule"] if row["contract"] == build.CONTRACT else row["contract"]]
        if (row["mart"], name) not in replaced and ((row["mart"], name) in known or name in tests)
    ]
    rows += [{**asdict(finding), "checked_at": run.as_of} for finding in findings]
    names = declarations.mart("check_results").column_names
    tables.write_shared(
        con, "marts.check_results", task, [{n: r.get(n) for n in names} for r in rows]
    )


def kept(con: Connection, task: str) -> list[Finding]:
    """The latest finding of each of a task's rules and tests."""
    query = "select mart, contract, rule, status, detail from marts.check_results where task = ?"
    return [Finding(**row) for row in records(con, query, task)]


def check_name(finding: Finding) -> str:
    """The check that a finding counts toward: its contract, or the dbt test itself."""
    return finding.rule if finding.contract == build.CONTRACT else finding.contract


def _availability(run: Run, task: str) -> list[dict[str, object]]:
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
        for table in run.project.marts(task)
        for column in table.columns
    ]


def _reason(table: Table, name: str, is_known_in_time: bool) -> str:
    if name in table.model_inputs:
        return "A declared feature, known by the cutoff."
    if is_known_in_time:
        return "Known in time, but not declared as a feature."
    return "Not known when the prediction is made."
