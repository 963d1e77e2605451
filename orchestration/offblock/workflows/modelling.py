"""The steps that train, monitor and score. Each needs a build that has passed its checks."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from offblock.lifecycle import plots
from offblock.lifecycle.monitors import alerts, nightly
from offblock.lifecycle.monitors.base import Signal
from offblock.products.task import Metadata, Task, Training
from offblock.quality import checks, gate
from offblock.warehouse.connection import Connection
from offblock.warehouse.run import Run
from offblock.workflows.building import count
from offblock.workflows.reports import Report, Selection
from offblock_expectations.findings import Finding, failure_of


def train(task: Task, training: Training, run: Run, wanted: Selection) -> Report:
    _begin(run, task, "train")
    made = dict(training.work(run, wanted.assets))
    if (champion := f"models.{task.name}") in made:
        made[champion]["latest contest"] = partial(_contests, run, task.name)
    marts = {asset.name for asset in training.assets if asset.name.startswith("marts.")}
    with run.connect() as con:
        report = _checked(run, con, task, made)
        if made.keys() >= marts and not report.failure:
            gate.mark(run, con, task.name, "train")
    return report


def monitor(task: Task, run: Run, wanted: Selection) -> Report:
    _begin(run, task, "monitor")
    signals = nightly.observe(run, task.name, task.watches)
    with run.connect() as con:
        gate.mark(run, con, task.name, "monitor")
    opened = [alert for alert in alerts.still_open(run.home, task.name) if alert.monitor != "run"]
    shown = {"open alerts": len(opened), "readings": partial(plots.of_signals, signals)}
    return Report({f"monitors.{task.name}": shown}, list(_as_findings(task, signals, opened)))


def score(task: Task, run: Run, wanted: Selection) -> Report:
    _begin(run, task, "score")
    outcome = task.score(run)
    shown = {**outcome.metrics, "note": outcome.note}
    with run.connect() as con:
        report = _checked(run, con, task, {asset.name: shown for asset in task.scores})
        if not report.failure:
            gate.mark(run, con, task.name, "score", outcome.status, outcome.note)
    return report


def _begin(run: Run, task: Task, step: str) -> None:
    with run.connect() as con:
        gate.require(run, con, task.name)
        gate.forget(con, task.name, [step])


def _checked(run: Run, con: Connection, task: Task, made: Mapping[str, Metadata]) -> Report:
    """Count and check the marts among what a step has made."""
    marts = [run.project.tables[name] for name in made if name.startswith("marts.")]
    findings = (
        checks.check_written(run, con, task.name, marts) if run.needs_checks and marts else []
    )
    counted = {t.qualified: made[t.qualified] | count(con, t.qualified) for t in marts}
    return Report({**made, **counted}, findings, failure_of(findings))


def _contests(run: Run, task: str) -> str:
    from offblock.lifecycle.models import marts

    with run.connect() as con:
        marts.sync(run.home, con, task)
        return plots.of_contests(con, task)


def _as_findings(
    task: Task, signals: Sequence[Signal], opened: Sequence[alerts.Alert]
) -> Iterator[Finding]:
    """An alert warns, and blocks nothing. So does a monitor that crashed."""
    for name in dict.fromkeys(name for watch in task.watches for name in watch.monitors):
        finding = partial(Finding, task.name, name, schema="monitors")
        read = [
            r for s in signals if s.topic.monitor == name for r in s.readings.values() if len(r)
        ]
        yield finding("No alert is open", "passed", f"{len(read)} measures have readings.")
        for alert in opened:
            if alert.monitor == name or (alert.monitor == "monitor" and name in alert.subject):
                yield finding(alert.message, "warned", alert.advice)
