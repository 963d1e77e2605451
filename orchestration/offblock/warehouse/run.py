"""One pass over a home: its as-of time, its options, and the log of how it went."""

import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Any

from filelock import BaseFileLock, FileLock

from offblock.base import clock, settings
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.base.settings import Settings
from offblock.lifecycle.monitors import failures
from offblock.records import loads, lock, predictions, runlog
from offblock.warehouse import integrity, work
from offblock.warehouse.connection import Connection, connect
from offblock.workflows import housekeeping


def require_may_issue(home: Home, as_of: datetime) -> None:
    """Predictions only move forward, so one from the future would stop every night until then."""
    predictions.require_forward(home, as_of)
    is_future = as_of > clock.now() + timedelta(minutes=1)
    if is_future and not all(entry.is_as_of_given for entry in runlog.recent(home)):
        raise OffblockError(
            f"{clock.iso(as_of)} has not come yet, and this home runs by the clock. To look "
            "ahead, set OFFBLOCK_HOME to a new folder and load the same files there."
        )


@dataclass
class Run:
    home: Home
    as_of: datetime
    command: str = "run"
    airports: tuple[str, ...] = ()
    """Asked for on top of those in the settings and those forecast before."""
    is_as_of_given: bool = False
    """The user named the time, so the wall clock says nothing about a missed night."""
    may_train: bool = True
    """If not, a task scores with its champion and trains only when it has none."""
    forced_days: tuple[date, ...] = ()
    """Days to rebuild even if nothing changed: the partitions of a backfill."""
    say: Callable[[str], None] = lambda message: None
    """Shows progress."""
    run_id: str = field(default_factory=lambda: uuid.uuid4().hex)
    loaded_models: dict[tuple[str, str], Any] = field(default_factory=dict)
    """The model last loaded for each task and scope."""
    turn: BaseFileLock | None = None

    @property
    def is_logged(self) -> bool:
        """A rescore, backtest, audit or reproduction leaves no entry for `status` to judge."""
        return self.command in ("run", "build", "replay")

    @cached_property
    def settings(self) -> Settings:
        return settings.load(self.home)

    @cached_property
    def last_load_id(self) -> int:
        """The newest load that this run has seen."""
        return loads.last_id(self.home)

    def connect(self) -> Connection:
        """A connection to the work file. Close it before dbt, a sandbox or a publish runs."""
        return connect(self.home.work_file, memory_limit=self.settings.memory_limit)

    @contextmanager
    def writing(self, wait_seconds: float = lock.WAIT_SECONDS) -> Iterator["Run"]:
        """Hold the writer lock, with a work file that this code can build on."""
        with lock.writer(self.home, f"offblock {self.command}", wait_seconds, self.say):
            if self.is_logged and not self.is_as_of_given:
                # The writer before may have issued predictions while this one waited.
                self.as_of = max(self.as_of, clock.parse_as_of(None))
            if self.command in ("run", "rescore", "replay"):
                require_may_issue(self.home, self.as_of)
            self.note(started_at=clock.iso(clock.now()))
            crash = None
            try:
                work.prepare(self.home)
                if self.is_logged:
                    housekeeping.tidy(self.home)
                yield self
                integrity.reseal(self.home, self.home.work_file)
                self.note(finished_at=clock.iso(clock.now()))
            except Exception as error:
                crash = error
                raise
            finally:
                if self.command == "run":
                    failures.report(self, crash)

    @contextmanager
    def taking_turns(self) -> Iterator[None]:
        """For a step in a process of its own, while another holds the writer lock for the run."""
        with FileLock(self.home.root / ".turn.lock") as self.turn:
            yield

    @contextmanager
    def alongside(self) -> Iterator[None]:
        """Let the other steps have the warehouse during work that does not touch it."""
        if self.turn:
            self.turn.release()
        try:
            yield
        finally:
            if self.turn:
                self.turn.acquire()

    @contextmanager
    def step(self, task: str, name: str) -> Iterator[None]:
        """Show a step's start, and log its failure against its task."""
        self.say(f"{task}: {name}")
        try:
            yield
        except Exception as error:
            self.report(task, "failed", f"{name}: {error}")
            integrity.break_seals(self.home)
            raise

    def report(self, task: str, status: runlog.Status, note: str = "") -> None:
        if self.is_logged:
            runlog.set_task(self.home, self.run_id, task, status, note)

    def note(self, **values: object) -> None:
        if self.is_logged:
            runlog.update(
                self.home,
                self.run_id,
                command=self.command,
                as_of=clock.iso(self.as_of),
                is_as_of_given=self.is_as_of_given,
                **values,
            )
