"""Runs steps under the writer lock, and keeps the ledger of the tasks that they run whole.

A selection of part of a task is no verdict on it. It collects nothing, and unless it publishes, it
leaves the ledger, the alerts and the hand-off as they are.
"""

import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict

import duckdb

from offblock.base import clock, code_version
from offblock.base.errors import OffblockError
from offblock.console.output import STEP, WARNING
from offblock.lifecycle.monitors import failures
from offblock.products.task import all_tasks
from offblock.quality import gate
from offblock.records import ledger, predictions
from offblock.records.ledger import Entry, Result
from offblock.warehouse import integrity
from offblock.warehouse.project import CORE
from offblock.warehouse.run import Run
from offblock.workflows import delivering, publishing
from offblock.workflows.reports import Report, Selection
from offblock.workflows.steps import Step, all_steps
from offblock_expectations.findings import Finding


@contextmanager
def running(run: Run, assets: Collection[str]) -> Iterator[None]:
    """Hold the lock while the steps that make these assets run. It settles `run.as_of`."""
    steps = all_steps(run.home, run.project)
    chosen = [step for step in steps if step.everything.assets & set(assets)]
    whole = _whole_tasks(steps, assets)
    command = "replay" if run.is_replay else "run" if any(whole.values()) else "build"
    if whole.keys() != {step.task for step in steps if step.task}:
        command += " --select"

    tasks = {step.task for step in chosen}
    run.plan = tuple(
        (s.task, s.name) for s in steps if s in chosen or (s.task in tasks and not s.assets)
    )

    with run.writing(command):
        refusal = _settle_as_of(run, chosen, is_whole=bool(whole))
        # A time that the user named is a slip to correct. A night by the clock has been missed.
        if refusal and run.is_as_of_given:
            raise OffblockError(refusal)
        if not any(step.name == "publish" for step in chosen):
            yield
            return
        entry = Entry(
            run_id=run.run_id,
            command=command,
            as_of=clock.iso(run.as_of),
            is_as_of_given=run.is_as_of_given,
            code_version=code_version.of_night(),
            started_at=clock.iso(clock.now()),
            planned={
                task: is_night or not all_tasks()[task].scores for task, is_night in whole.items()
            },
        )
        ledger.begin(run.home, entry, {step.task for step in steps})
        try:
            if refusal:
                for task in (task for task in whole if task == CORE or entry.is_missed(task)):
                    fail(run, task, refusal)
                raise OffblockError(refusal)
            if not run.is_replay:
                _collect(run, [task for task, is_night in whole.items() if is_night])
            yield
        finally:
            _finish(run)


def perform(run: Run, step: Step, wanted: Selection | None = None) -> Report:
    """Do a step's work, by default all of it, and enter a failure or a skip in the ledger."""
    entry = ledger.find(run.home, run.run_id)
    if entry and step.name == "read" and step.task in entry.tasks:
        raise OffblockError(entry.tasks[step.task].note)  # It failed as it collected.
    if (place := (step.task, step.name)) in run.plan and not run.is_replay:
        run.say(STEP.format(run.plan.index(place) + 1, len(run.plan)))
    run.say(f"{step.task}: {step.doing}".removeprefix(": "))
    started = time.perf_counter()
    try:
        report = step.work(run, wanted or step.everything)
    except Exception as error:
        integrity.distrust(run.home)
        fail(run, step.task, f"{step.doing}: {error}")
        raise
    seconds = time.perf_counter() - started
    ledger.update(run.home, run.run_id, lambda each: each.with_seconds(*place, seconds))
    if report.failure:
        integrity.distrust(run.home)
        fail(run, step.task, report.failure, report.findings)
    elif report.skipped and entry and step.task in entry.planned:
        skipped = Result(status="skipped", note=report.skipped, as_of=clock.iso(run.as_of))
        publishing.conclude(run, all_tasks()[step.task], skipped)
    return report


def perform_all(run: Run, steps: Sequence[Step], without: Collection[str] = ()) -> dict[str, str]:
    """Run steps in this process, less the checks named in `without`.

    As in Dagster, a task stops at a failure or a skip, and so do those that read it. The first
    failure is raised at the end. Returns why each skipped task was.
    """
    skipped, errors = dict[str, str](), dict[str, Exception]()
    for step in steps:
        if {step.task, *run.project.upstream_tasks(step.task)} & {*skipped, *errors}:
            continue
        checks = frozenset(check for check in step.everything.checks if check[1] not in without)
        try:
            report = perform(run, step, Selection(step.everything.assets, checks))
        except Exception as error:
            errors[step.task] = error
            continue
        if report.failure:
            errors[step.task] = OffblockError(report.failure)
        elif report.skipped:
            skipped[step.task] = report.skipped
    if errors:
        raise next(iter(errors.values()))
    return skipped


def fail(
    run: Run, task: str, note: str, findings: Collection[Finding] = (), *, is_blocked: bool = False
) -> None:
    """Enter a failure, if this run is a verdict on the task and has not failed it already."""
    entry = ledger.find(run.home, run.run_id)
    if not entry or task not in entry.planned:
        return
    result = Result(
        status="failed",
        note=note,
        as_of=clock.iso(run.as_of),
        with_scores=entry.planned[task],
        is_blocked=is_blocked,
        findings=[asdict(finding) for finding in findings if finding.status != "passed"],
    )
    if entry.with_result(task, result) != entry:
        publishing.conclude(run, all_tasks()[task], result)


def _whole_tasks(steps: Sequence[Step], assets: Collection[str]) -> dict[str, bool]:
    """The tasks that are read, built and published whole, each with whether it is modelled too."""
    whole = {}
    for task in dict.fromkeys(step.task for step in steps if step.task):
        own = [step for step in steps if step.task == task]
        left_out = [step for step in own if not step.everything.assets <= set(assets)]
        if all(step.is_modelling for step in left_out):
            whole[task] = not left_out and any(step.is_modelling for step in own)
    return whole


def _settle_as_of(run: Run, chosen: Sequence[Step], *, is_whole: bool) -> str:
    """Part of a task is done as of its last build, so that it fits the rest.

    Returns why these steps may not run at that time, if they may not.
    """
    built_at = None
    if not run.is_as_of_given:
        # The writer before may have issued predictions while this one waited.
        run.as_of = max(run.as_of, clock.parse_as_of(None))
        if not is_whole:
            with run.connect() as con:
                built_at = gate.built_as_of(con, [step.task for step in chosen])
    if built_at:
        run.as_of, run.is_as_of_given = built_at, True
    names = {step.name for step in chosen}
    try:
        if "score" in names:
            predictions.require_may_issue(run.home, run.as_of)
        if "publish" in names and not built_at:
            predictions.require_may_publish(run.home, run.as_of)
    except OffblockError as error:
        if not built_at:
            return str(error)
        return (
            f"Predictions have been issued since the last build, as of {clock.iso(built_at)}, "
            "so it cannot be scored again. Rescore, or select the whole task."
        )
    return ""


def _collect(run: Run, tasks: Sequence[str]) -> None:
    for task in (all_tasks()[name] for name in tasks):
        try:
            task.collect(run)
            task.hand_off(run, None)
        except Exception as error:
            fail(run, task.name, f"collecting: {error}")
    as_of = {"as_of": clock.iso(run.as_of)}
    ledger.update(run.home, run.run_id, lambda entry: entry.model_copy(update=as_of))


def _finish(run: Run) -> None:
    """Account for the tasks that gave no result, then show and send how all of them stand."""
    entry = ledger.find(run.home, run.run_id)
    assert entry
    for task in entry.planned.keys() - entry.tasks.keys():
        _account_for(run, entry, task, entry.tasks)
    ended = {"finished_at": clock.iso(clock.now())}
    ledger.update(run.home, run.run_id, lambda entry: entry.model_copy(update=ended))

    standing = ledger.standing(run.home)
    failures.reconcile(run, standing)
    _show_standing(run, standing)
    if not run.is_replay:
        for fault in delivering.deliver(run, on_alert=lambda: _show_standing(run, standing)):
            run.say(f"{WARNING}{fault}")


def _show_standing(run: Run, standing: Mapping[str, Result]) -> None:
    try:
        publishing.publish_standing(run, standing)
    except (OffblockError, OSError, duckdb.Error) as error:
        run.say(f"{WARNING}marts.builds could not be brought up to date: {error}")


def _account_for(run: Run, entry: Entry, task: str, results: Mapping[str, Result]) -> None:
    upstream = {name: results[name] for name in run.project.upstream_tasks(task) & results.keys()}
    if failed := sorted(name for name, result in upstream.items() if result.status == "failed"):
        if entry.is_missed(task):
            fail(run, task, f"It reads {failed[0]}, which failed.", is_blocked=True)
    elif empty := sorted(name for name, result in upstream.items() if result.status == "skipped"):
        nodes = run.project.of_task(task)
        marts = {table.qualified for table in run.project.marts(empty[0])}
        reader = next((node.file for node in nodes if marts & {*node.parents}), task)
        fail(run, task, f"{reader} reads {empty[0]}, which has no data. {upstream[empty[0]].note}")
    elif entry.is_missed(task) or not any(r.status == "failed" for r in results.values()):
        fail(run, task, ledger.INTERRUPTED)
