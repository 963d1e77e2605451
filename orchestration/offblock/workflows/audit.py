"""`offblock audit`: the leak audit of every task, on a fresh private build."""

from collections.abc import Callable, Sequence
from datetime import datetime

from offblock.base import airports, clock
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.products.task import all_tasks
from offblock.quality.audit import audit, feature_marts
from offblock.warehouse.connection import scalar
from offblock.warehouse.run import Run
from offblock.workflows import pipeline
from offblock_expectations.findings import Finding


def audit_home(
    home: Home, codes: Sequence[str], cutoffs: int, say: Callable[[str], None]
) -> list[Finding]:
    chosen = tuple(airports.find(code).iata for code in codes)
    findings = []
    with Run(home, clock.now(), "audit", chosen, say=say).writing() as run:
        run.as_of = _as_of(run)
        pipeline.sync(run)
        for task in all_tasks().values():
            if pipeline.build(run, task) is not None and feature_marts(task.name):
                say(f"{task.name}: auditing for leaks")
                findings += audit(run, task.name, cutoffs)
    if not findings:
        raise OffblockError(
            "There are no features to audit. Load some data, and name an --airport for delays."
        )
    return findings


def _as_of(run: Run) -> datetime:
    """The last build's time. In an archive that ended long before it, the archive's end."""
    with run.connect() as con:
        built_at: datetime = scalar(con, "select max(as_of) from control.run") or run.as_of
    pipeline.build_facts(run)
    with run.connect() as con:
        ended_at = scalar(con, "select max(known_at) from facts.fct_departures")
    return ended_at if ended_at and (built_at - ended_at).days > 30 else built_at
