"""How far a page can be trusted: its as-of time, its age, and what went wrong since."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from offblock.base.errors import OffblockError
from offblock.pages import formats
from offblock.pages.visit import Row, Visit
from offblock.records import ledger

NIGHTLY = ledger.MISSED_AFTER, ledger.IF_MISSED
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
    """The standing of a task's page. With no task it covers all, and is as old as the oldest."""
    builds = [build for name, build in visit.builds.items() if task in (None, name)]
    live = [build for build in builds if build["status"] != "skipped"]
    times = [(task and build["scores_as_of_at"]) or build["as_of_at"] for build in live or builds]
    as_of = as_of or min(filter(None, times), default=None)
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
    return Standing(as_of, is_stale, is_simulated, warnings + _problems(visit, task))


def _problems(visit: Visit, task: str | None) -> list[str]:
    """A warning for each failed task. The ledger has those that could publish nothing, too."""
    try:
        standing = ledger.standing(visit.home)
    except OffblockError as error:
        return [str(error)]
    warnings = []
    for name, result in standing.items():
        if result.status == "failed" and task in (None, name):
            warnings.append(
                f"{formats.task(name)} failed in its last run, so this is the last good version. "
                f"`offblock status` says more. {result.note.partition(chr(10))[0]}"
            )
    return warnings
