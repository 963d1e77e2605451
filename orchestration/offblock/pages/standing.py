"""How far a page can be trusted: its as-of time, its age, and what went wrong since."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from offblock.base.errors import OffblockError
from offblock.pages import formats
from offblock.pages.visit import Row, Visit
from offblock.products.task import CORE
from offblock.records import runlog
from offblock.workflows.health import nightly

NIGHTLY = nightly.MISSED_AFTER, nightly.IF_MISSED
# The board is rescored every 15 minutes, except while a run is writing.
RESCORED = timedelta(hours=1), "Run `offblock rescore`, or leave `offblock ui` up to do so."


@dataclass(frozen=True)
class Standing:
    as_of: datetime | None
    is_stale: bool
    is_simulated: bool
    warnings: list[str]

    def as_json(self) -> Row:
        return vars(self)


def of(
    visit: Visit,
    task: str | None,
    *,
    is_simulated: bool,
    as_of: datetime | None = None,
    cadence: tuple[timedelta, str] = NIGHTLY,
) -> Standing:
    """With no task, the page is about all of them, and as old as the oldest."""
    builds = [build for name, build in visit.builds.items() if task in (None, name)]
    live = [build for build in builds if build["status"] != "skipped"]
    times = [(task and build["scores_as_of_at"]) or build["as_of_at"] for build in live or builds]
    as_of = as_of or min(times, default=None)
    warnings = []
    most, remedy = cadence
    if is_stale := bool(live and as_of and visit.now - as_of > most):
        assert as_of
        warnings.append(f"Stale: this is {formats.span(visit.now - as_of)} old. {remedy}")
    warnings += [
        f"{formats.task(build['task'])} is incomplete. {build['note']}"
        for build in live
        if build["status"] == "degraded"
    ]
    return Standing(as_of, is_stale, is_simulated, warnings + _run_troubles(visit, task))


def _run_troubles(visit: Visit, task: str | None) -> list[str]:
    try:
        entries = runlog.recent(visit.home)
    except OffblockError as error:
        return [str(error)]
    interruption = nightly.interruption(visit.home, entries[0]) if entries else None
    return ([interruption] if interruption else []) + [
        f"{formats.task(name)} failed in the last run, so this is the last good version. "
        f"`offblock status` says more. {cause.partition(chr(10))[0]}"
        for name, cause in nightly.failures(entries)
        if task is None or name in (task, CORE)
    ]
