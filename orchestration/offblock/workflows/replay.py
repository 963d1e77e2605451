"""Past nights, one after another in this process, as the nightly job would have run them."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from offblock.base import airports, clock, settings
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.products.task import CORE, Task, all_tasks
from offblock.quality import gate
from offblock.warehouse import declarations
from offblock.warehouse.run import Run
from offblock.workflows import pipeline

MOST_NIGHTS = 3660


@dataclass(frozen=True)
class Night:
    as_of: datetime
    has_trained: bool
    seconds: float


def times(home: Home, codes: tuple[str, ...], first: date, last: date) -> list[datetime]:
    """The nightly hour of each date: in the settings' time zone, or else the first airport's."""
    if not 0 <= (last - first).days < MOST_NIGHTS:
        raise OffblockError(f"--to must be on or after --from, and within {MOST_NIGHTS:,} days.")
    chosen = settings.load(home)
    named = [*codes, *chosen.airports]
    is_zone_set = "time_zone" in chosen.model_fields_set or not named
    zone = ZoneInfo(chosen.time_zone if is_zone_set else airports.find(named[0]).time_zone)
    start = datetime(first.year, first.month, first.day, chosen.nightly_hour, tzinfo=zone)
    nights = [start + timedelta(offset) for offset in range((last - first).days + 1)]
    if nights[-1] > clock.now():
        raise OffblockError(f"The night of {last} has not come yet. Give an earlier --to.")
    return [clock.parse_as_of(night.isoformat()) for night in nights]


def replay(
    home: Home,
    codes: tuple[str, ...],
    nights: list[datetime],
    train_every: int = 7,
    say: Callable[[str], None] = lambda message: None,
) -> Iterator[Night]:
    """Run each night. Those that train, and the last, also check and publish all built so far."""
    models: dict[tuple[str, str], Any] = {}
    for number, as_of in enumerate(nights):
        started, may_train = time.perf_counter(), number % train_every == 0
        with Run(
            home,
            as_of,
            "replay",
            codes,
            is_as_of_given=True,
            may_train=may_train,
            say=partial(_say_when, say, as_of),
            loaded_models=models,
        ).writing() as run:
            pipeline.sync(run)
            if number == 0:
                _require_data(run)
            if may_train or as_of == nights[-1]:
                pipeline.for_each_task(partial(_checked, run, is_last=as_of == nights[-1]))
            else:
                _unchecked_night(run)
        yield Night(as_of, may_train, time.perf_counter() - started)


def _say_when(say: Callable[[str], None], as_of: datetime, message: str) -> None:
    say(f"{clock.iso(as_of)} {message}")


def _require_data(run: Run) -> None:
    pipeline.build(run, all_tasks()[CORE])
    with run.connect() as con:
        reasons = {n: task.skip_reason(run, con) for n, task in all_tasks().items() if n != CORE}
    if (run.airports and reasons["delay"]) or all(reasons.values()):
        raise OffblockError(f"There is nothing to replay. {reasons['delay']}")


def _leaves_a_trace(task: Task) -> bool:
    """Whether a night matters to later ones. A task that logs no predictions can wait."""
    logs = (table for table in declarations.marts(task.name) if "issue_id" in table.column_names)
    return task.name == CORE or any(logs)


def _checked(run: Run, task: Task, *, is_last: bool) -> None:
    if _leaves_a_trace(task):
        pipeline.run_task(run, task, with_audit=False)
    elif is_last:
        pipeline.run_task(replace(run, may_train=True), task, with_audit=False)


def _unchecked_night(run: Run) -> None:
    """Build, monitor and score. The gate is shut again afterwards, so none of it is published."""

    def work(task: Task) -> None:
        if _leaves_a_trace(task) and pipeline.build(run, task) is not None:
            with run.connect() as con:
                gate.mark(con, task.name, "checks")
            pipeline.forecast(run, task)

    try:
        pipeline.for_each_task(work)
    finally:
        with run.connect() as con:
            gate.reopen(con, *all_tasks())
