"""How each task last fared. Plain files, so that `status` works when nothing else does.

Each run that may publish has an entry, which carries over what the earlier ones left standing. So
the newest entry is the whole state. `status`, the pages, `marts.builds`, the alerts about failed
runs and the hand-off all take it from here.
"""

from collections.abc import Callable, Collection, Mapping
from datetime import timedelta
from pathlib import Path
from typing import Literal

from filelock import FileLock
from pydantic import BaseModel

from offblock.base import clock, store
from offblock.base.home import Home
from offblock.records import lock

Status = Literal["published", "degraded", "skipped", "failed"]
MISSED_AFTER = timedelta(hours=27)
IF_MISSED = "Run `offblock run`, and check that the scheduler is up."
INTERRUPTED = "The run never finished. Run it again."


class Result(BaseModel, frozen=True):
    status: Status
    note: str = ""
    as_of: str = ""
    with_scores: bool = True
    """Whether it speaks of the task's scores too, and not only of its marts."""
    is_blocked: bool = False
    """It failed only because a task that it reads did."""
    findings: list[dict[str, str]] = []
    """The checks that did not simply pass."""

    @property
    def is_problem(self) -> bool:
        return self.status in ("failed", "degraded")

    def after(self, earlier: "Result | None") -> "Result":
        """The task's state, given its earlier one. A build does not clear a fault in the scores."""
        if not (earlier and earlier.is_problem and earlier.with_scores) or self.with_scores:
            return self
        return self.model_copy(update={"with_scores": True}) if self.is_problem else earlier


class Entry(BaseModel):
    run_id: str
    command: str
    as_of: str
    is_as_of_given: bool
    code_version: str = ""
    started_at: str = ""
    finished_at: str | None = None
    planned: dict[str, bool] = {}
    """The tasks that it runs whole, each with whether that includes scores."""
    tasks: dict[str, Result] = {}
    """How they have fared in this run."""
    earlier: dict[str, Result] = {}
    seconds: dict[str, dict[str, float]] = {}
    """What each step took, by task."""

    @property
    def is_night(self) -> bool:
        return self.command in ("run", "replay")

    @property
    def standing(self) -> dict[str, Result]:
        """How each task last fared, in this run or before it."""
        own = {task: result.after(self.earlier.get(task)) for task, result in self.tasks.items()}
        return self.earlier | own

    def with_result(self, task: str, result: Result) -> "Entry":
        """Add a task's result, unless it has failed already in this run."""
        has_failed = task in self.tasks and self.tasks[task].status == "failed"
        return (
            self if has_failed else self.model_copy(update={"tasks": self.tasks | {task: result}})
        )

    def with_seconds(self, task: str, step: str, seconds: float) -> "Entry":
        own = self.seconds.get(task, {}) | {step: round(seconds, 2)}
        return self.model_copy(update={"seconds": self.seconds | {task: own}})

    def interrupted(self) -> "Entry":
        """The entry as it stands if its process has died: the unfinished tasks have failed."""
        unfinished = {
            task: Result(status="failed", note=INTERRUPTED, as_of=self.as_of, with_scores=scores)
            for task, scores in self.planned.items()
            if task not in self.tasks and self.is_missed(task)
        }
        return self.model_copy(update={"tasks": self.tasks | unfinished})

    def is_missed(self, task: str) -> bool:
        """Whether it matters if the task does not run. One that had no data is not missed."""
        return task in self.earlier and self.earlier[task].status != "skipped"


def recent(home: Home, limit: int = 50) -> list[Entry]:
    """The latest entries, newest first."""
    return [_read(path) for path in _newest_first(home)[:limit]]


def last_night(home: Home) -> Entry | None:
    return next((entry for entry in map(_read, _newest_first(home)) if entry.is_night), None)


def find(home: Home, run_id: str) -> Entry | None:
    path = next(folder(home).glob(f"[0-9]*-{run_id}.json"), None)
    return _read(path) if path else None


def has_died(home: Home, entry: Entry) -> bool:
    """Whether the newest entry's run was killed. For a reader without the writer lock."""
    return not entry.finished_at and not lock.holder(home)


def standing(home: Home) -> dict[str, Result]:
    """How each task last fared."""
    for entry in recent(home, 1):
        return (entry.interrupted() if has_died(home, entry) else entry).standing
    return {}


def begin(home: Home, entry: Entry, tasks: Collection[str]) -> None:
    """Open an entry. The caller holds the writer lock. Tasks that no longer exist are dropped."""
    paths = _newest_first(home)
    for last in recent(home, 1):
        before = (last if last.finished_at else last.interrupted()).standing
        entry.earlier = {task: result for task, result in before.items() if task in tasks}
    # The newest entry must sort last, even if the clock was set back.
    stamp = f"{clock.now():%Y%m%dT%H%M%S%f}"
    if paths and stamp <= (newest := paths[0].name.partition("-")[0]):
        day, _, time = newest.partition("T")
        stamp = f"{day}T{int(time) + 1:012d}"
    store.write_json(folder(home) / f"{stamp}-{entry.run_id}.json", entry.model_dump())


def update(home: Home, run_id: str, change: Callable[[Entry], Entry]) -> None:
    """Change an entry, under a lock, since a cluster's workers write to the same one."""
    for path in folder(home).glob(f"[0-9]*-{run_id}.json"):
        with FileLock(folder(home) / ".lock"):
            store.write_json(path, change(_read(path)).model_dump())


def folder(home: Home) -> Path:
    return home.logs / "runs"


def _newest_first(home: Home) -> list[Path]:
    return sorted(folder(home).glob("[0-9]*.json"), reverse=True)


def _read(path: Path) -> Entry:
    return Entry(**store.read_json(path))


def is_bookings_only(statuses: Mapping[str, str]) -> bool:
    """Whether tasks that fared so have bookings to show, and no departure board."""
    bookings, board = (statuses.get(task, "skipped") for task in ("load_factor", "delay"))
    return bookings != "skipped" and board == "skipped"
