"""What a task supplies to the pipeline."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from offblock.base.discovery import discover
from offblock.base.home import Home
from offblock.warehouse.connection import Connection
from offblock.warehouse.run import Run

CORE = "core"


@dataclass(frozen=True)
class Outcome:
    """What a step tells the user, and Dagster as metadata."""

    note: str = ""
    metrics: dict[str, float | int | str] = field(default_factory=dict)
    is_degraded: bool = False
    """The answer is published but incomplete, and the command exits non-zero."""


class Task:
    name: str
    has_model = True
    domains: tuple[str, ...] = ()
    """The day domains whose models this task builds. See `offblock.warehouse.days`."""

    def collect(self, run: Run) -> None:
        """Take in new data, before the raw tables are brought up to date."""

    def skip_reason(self, run: Run, con: Connection) -> str | None:
        """Why there is nothing to do, once `core` is built. That is not a failure."""
        return None

    def plan(self, run: Run, con: Connection) -> None:
        """Fill the `control` tables that this task's dbt models read."""

    def parts(self, home: Home) -> Sequence[str]:
        """Names of models that train apart, each as a step of its own, before `train`."""
        return ()

    def train_part(self, run: Run, part: str) -> Outcome:
        raise NotImplementedError

    def train(self, run: Run) -> Outcome:
        """Bring the champion up to date, and write the marts declared `written_by: train`."""
        raise NotImplementedError

    def score(self, run: Run) -> Outcome:
        """Issue predictions, and write the marts declared `written_by: score`."""
        raise NotImplementedError

    def after_publish(self, run: Run) -> None:
        """Hand the published scores on."""


def all_tasks() -> dict[str, Task]:
    """By name, `core` first."""
    found = discover("offblock.products", "TASK", "task")
    return {task.name: task for task in sorted(found, key=lambda task: task.name != CORE)}
