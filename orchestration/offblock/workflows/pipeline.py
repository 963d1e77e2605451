"""The steps of the nightly job. The Dagster assets call these, and add nothing of their own."""

from collections.abc import Callable
from typing import Any

# skops looks for each of SciPy's functions in every module imported before this one. Ahead of
# dbt and Great Expectations, that search is two seconds shorter.
import scipy.special  # noqa: F401

from offblock.base import clock, code_version
from offblock.base.errors import OffblockError
from offblock.lifecycle.models import marts as model_marts
from offblock.lifecycle.monitors import nightly as monitors
from offblock.lifecycle.monitors.base import Signal
from offblock.products.task import CORE, Outcome, Task, all_tasks
from offblock.quality import checks, gate
from offblock.warehouse import days, dbt, declarations, raw
from offblock.warehouse import publish as publisher
from offblock.warehouse.connection import Connection, existing, records
from offblock.warehouse.published import open_published
from offblock.warehouse.run import Run

MODEL_STEPS = ("train", "score", "monitor")


def sync(run: Run) -> dict[str, int]:
    """Bring the raw tables up to date with the records. Returns their usable rows."""
    if run.command == "run":
        for task in all_tasks().values():
            task.collect(run)
    with run.step(CORE, "reading the records"), run.connect() as con:
        _ = run.last_load_id
        gate.reopen(con, *all_tasks())
        return raw.sync(run.home, con, run.as_of, run.forced_days)


def build(run: Run, task: Task) -> dict[str, float] | None:
    """Build a task's dbt models. Returns each one's seconds, or None if the task is skipped."""
    with run.step(task.name, "building"):
        with run.connect() as con:
            gate.reopen(con, task.name)
            if reason := task.skip_reason(run, con):
                run.report(task.name, "skipped", reason)
                return None
            task.plan(run, con)
            # No fact reads the as-of time, so with no new record they stay as they are.
            has_facts = task.name == CORE and _are_facts_current(run, con)
        current = _fact_models(run) if has_facts else []
        own = (model for model in dbt.models(run.home).values() if model.task == task.name)
        names = [model.name for model in own if model not in current]
        seconds = dbt.build(run.home, names, lambda name: run.say(f"{task.name}: building {name}"))
        with run.connect() as con:
            days.settle(con, task.domains)
            gate.mark(con, task.name, "build")
        return seconds


def for_each_task(work: Callable[[Task], None]) -> None:
    """Tasks fail apart, except that all need `core`. Raises the first failure at the end."""
    failures = []
    for task in all_tasks().values():
        try:
            work(task)
        except Exception as error:
            if task.name == CORE:
                raise
            failures.append(error)
    if failures:
        raise failures[0]


def run_task(run: Run, task: Task, *, with_audit: bool) -> None:
    if build(run, task) is None:
        return
    if blocking := [f for f in checks.check(run, task.name, with_audit=with_audit) if f.blocks]:
        raise OffblockError("\n".join(map(str, blocking)))
    if run.command != "build":
        forecast(run, task)
    publish(run, task)


def forecast(run: Run, task: Task) -> None:
    """The monitors come before the scores, so that a recalibration counts on the same night."""
    if task.has_model:
        train(run, task)
    monitor(run, task)
    if task.has_model:
        score(run, task)


def build_facts(run: Run) -> None:
    """The shortcut for commands that read the facts in a sandbox, and publish no mart."""
    models = _fact_models(run)
    with run.step(CORE, "building the facts"):
        with run.connect() as con:
            gate.reopen(con, *all_tasks())
            raw.sync(run.home, con, run.as_of)
            if _are_facts_current(run, con):
                return
        dbt.build(run.home, [model.name for model in models])
        with run.connect() as con:
            days.settle(con, _fact_domains())


def _fact_models(run: Run) -> list[dbt.Model]:
    return [m for m in dbt.models(run.home).values() if m.task == CORE and m.schema != "marts"]


def _fact_domains() -> list[str]:
    return [domain for domain in all_tasks()[CORE].domains if not domain.endswith("_as_of")]


def _are_facts_current(run: Run, con: Connection) -> bool:
    is_built = existing(con) >= {model.qualified for model in _fact_models(run)}
    return is_built and not any(days.stale(con, domain) for domain in _fact_domains())


def train(run: Run, task: Task) -> Outcome:
    outcome = _model_step(run, task, "train", task.train)
    with run.connect() as con:
        model_marts.sync(run.home, con, task.name)
    return outcome


def train_part(run: Run, task: Task, part: str) -> Outcome:
    return _model_step(run, task, f"train {part}", lambda run: task.train_part(run, part))


def monitor(run: Run, task: Task) -> list[Signal]:
    with run.step(task.name, "monitoring"):
        with run.connect() as con:
            gate.require(con, task.name, "build", "checks")
        return monitors.observe(run, task.name)


def score(run: Run, task: Task) -> Outcome:
    return _model_step(run, task, "score", task.score)


def _model_step(run: Run, task: Task, name: str, step: Callable[[Run], Outcome]) -> Outcome:
    with run.step(task.name, name):
        with run.connect() as con:
            gate.require(con, task.name, "build", "checks")
        outcome = step(run)
        with run.connect() as con:
            gate.mark(con, task.name, name, outcome.note, outcome.is_degraded)
        return outcome


def publish(run: Run, task: Task) -> None:
    """Publish a task's marts, model and scores together, if this very build passed its checks."""
    with run.step(task.name, "publishing"):
        with_scores = task.has_model and run.command != "build"
        with run.connect() as con:
            gate.require(con, task.name, "build", "checks", *(["score"] if with_scores else []))
            status, note = gate.outcome(con, task.name, "score")
            model_marts.sync(run.home, con, task.name)
            monitors.sync_alerts(run, con, task.name)
            others = [other for other in all_tasks().values() if task.name == CORE]
            reasons = {other.name: other.skip_reason(run, con) for other in others}
        row = _build_row(run, task.name, status, note)
        if with_scores:
            row |= {"scores_id": run.run_id, "scores_as_of_at": run.as_of}
        elif task.has_model:
            row |= _published_scores(run, task)
        not_run = MODEL_STEPS if run.command == "build" else ()
        publisher.publish(
            run.home,
            row,
            keep=[table for table in declarations.marts() if table.written_by in not_run],
            skipped=[_build_row(run, name, "skipped", why) for name, why in reasons.items() if why],
        )
        if with_scores:
            task.after_publish(run)
        run.report(task.name, status, note)


def _build_row(run: Run, task: str, status: str, note: str) -> dict[str, Any]:
    return {
        "task": task,
        "status": status,
        "note": note,
        "as_of_at": run.as_of,
        "built_at": clock.now(),
        "build_id": run.run_id,
        "last_load_id": run.last_load_id,
        "code_version": code_version.of_models(),
    }


def _published_scores(run: Run, task: Task) -> dict[str, Any]:
    """A build without training leaves the scores as they were."""
    try:
        with open_published(run.home) as con:
            query = "select scores_id, scores_as_of_at from marts.builds where task = ?"
            return next(iter(records(con, query, task.name)), {})
    except OffblockError:
        return {}
