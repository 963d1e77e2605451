"""Publishes a task's marts, and with them how every task stands in the ledger."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from offblock.base import clock, code_version
from offblock.base.errors import OffblockError
from offblock.lifecycle.models import marts as model_marts
from offblock.lifecycle.monitors import failures
from offblock.products.task import Task, all_tasks
from offblock.quality import checks, gate
from offblock.records import ledger
from offblock.records.ledger import Result
from offblock.warehouse import declarations, integrity
from offblock.warehouse.connection import records
from offblock.warehouse.project import PROJECT
from offblock.warehouse.publish import Draft, publishing
from offblock.warehouse.published import open_published
from offblock.warehouse.run import Run
from offblock.workflows.reports import Report, Selection
from offblock_expectations.declarations import Table

Row = dict[str, Any]
BUILDS = declarations.mart("builds")


def publish(task: Task, run: Run, wanted: Selection) -> Report:
    """Marts, model and scores appear together, and only if this very build passed its checks."""
    if not run.needs_checks:
        raise OffblockError("A run that skips the checks cannot publish.")
    with run.connect() as con:
        gate.require(run, con, task.name)
        done = gate.outcomes(con, task.name)
        model_marts.sync(run.home, con, task.name)
        shared = [t for t in declarations.marts("shared") if t.written_by != "publish"]
        checks.require(checks.check_written(run, con, task.name, shared), "Nothing was published.")
        notable = [asdict(f) for f in checks.kept(con, task.name) if f.status == "warned"]
        status, note = done.get("score", ("published", ""))
        result = Result(
            status=status,
            note=note,
            as_of=clock.iso(run.as_of),
            with_scores="score" in done or not task.scores,
            findings=notable,
        )
        entry = ledger.find(run.home, run.run_id)
        assert entry, "a run that publishes has an entry in the ledger"

        built = {task.name: _build_row(run, task, has_scored="score" in done)}
        marts = _standing_marts(run, entry.with_result(task.name, result).standing, built)
        findings = checks.check_rows(run, marts)
        checks.require(findings, "Nothing was published.")
        checks.keep(run, con, task.name, findings)

    with publishing(run.home, run.project) as draft:
        # What a modelling step writes stays as it was published, unless that step has run.
        waiting = set(gate.MODELLING) - done.keys()
        for table in run.project.marts(task.name):
            if table.by_day or table.written_by not in waiting:
                draft.copy(table)
        for table in declarations.marts("shared"):
            if table.written_by not in {*waiting, "publish"}:
                draft.copy_rows(table, task.name)
        _write_standing(run, draft, marts)
    conclude(run, task, result)
    path = run.home.published_file
    shown = {"path": path, "bytes": path.stat().st_size, "status": status, "note": note}
    return Report({f"published.{task.name}": shown}, failure=note if status == "failed" else "")


def conclude(run: Run, task: Task, result: Result) -> None:
    """Enter how a task has fared, and hand that on."""
    if result.with_scores and not run.is_replay:
        if result.status == "failed":
            # What failed the task may well be what the hand-off needs.
            with suppress(OffblockError, OSError):
                task.hand_off(run, result)
        else:
            task.hand_off(run, result)
    ledger.update(run.home, run.run_id, lambda entry: entry.with_result(task.name, result))


def publish_standing(run: Run, standing: Mapping[str, Result]) -> None:
    """Show the failures and skips that came after the last publish, or in place of one."""
    shown = None
    with suppress(OffblockError), open_published(run.home) as con:
        shown = set(con.execute("select task, status, note from marts.builds").fetchall())
        opened = "select task, alert_id from marts.alerts where resolved_at is null"
        shown |= set(con.execute(opened).fetchall())
    alerts = [row for row in failures.all_alerts(run, standing) if not row["resolved_at"]]
    wanted: set[tuple[Any, ...]] = {(row["task"], row["alert_id"]) for row in alerts}
    if shown != wanted | {(task, r.status, r.note) for task, r in standing.items()}:
        marts = _standing_marts(run, standing, {})
        with publishing(run.home, run.project) as draft:
            _write_standing(run, draft, marts)


def _write_standing(run: Run, draft: Draft, marts: Mapping[Table, list[Row]]) -> None:
    """A task that has no data any more is emptied."""
    had_data = draft.con.execute("select task from marts.builds where build_id is not null")
    skipped = {row["task"] for row in marts[BUILDS] if row["status"] == "skipped"}
    for task in skipped.intersection(task for (task,) in had_data.fetchall()):
        _empty(run, draft, task)
    for table, rows in marts.items():
        draft.write(table, rows)


def _standing_marts(
    run: Run, standing: Mapping[str, Result], built: Mapping[str, Row]
) -> dict[Table, list[Row]]:
    """The next rows of `marts.builds` and `marts.alerts`."""
    rows = {}
    if integrity.is_sound(run.home, run.home.published_file):
        with open_published(run.home) as con:
            rows = {row["task"]: row for row in records(con, "from marts.builds")}
    for task, result in standing.items():
        row = rows.get(task, {})
        if result.status == "skipped":
            row = {"as_of_at": clock.parse_as_of(result.as_of)}
        state = {
            "status": result.status,
            "note": result.note,
            "status_as_of_at": result.as_of or None,
        }
        rows[task] = row | {"task": task} | built.get(task, {}) | state
    is_gone = not run.home.project.is_dir()
    listed = [
        row
        for task, row in rows.items()
        if task in all_tasks() and not (task == PROJECT and is_gone)
    ]
    return {
        BUILDS: [{name: row.get(name) for name in BUILDS.column_names} for row in listed],
        declarations.mart("alerts"): failures.all_alerts(run, standing),
    }


def _empty(run: Run, draft: Draft, task: str) -> None:
    for table in run.project.marts(task):
        draft.write(table, [])
    for table in declarations.marts("shared"):
        if table.written_by in ("check", "monitor"):
            draft.keep_others(table, task)


def _build_row(run: Run, task: Task, *, has_scored: bool) -> Row:
    codes = (node.code for node in run.project.of_task(task.name))
    return {
        "as_of_at": run.as_of,
        "built_at": clock.now(),
        "build_id": run.run_id,
        "last_load_id": run.last_load_id,
        "code_version": code_version.digest(code_version.of_estimators(), *sorted(codes)),
    } | ({"scores_id": run.run_id, "scores_as_of_at": run.as_of} if has_scored else {})
