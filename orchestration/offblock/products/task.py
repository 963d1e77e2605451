"""What a product supplies to the nightly job."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from offblock.base.discovery import discover
from offblock.base.home import Home
from offblock.ingest.batches import all_batches
from offblock.lifecycle.monitors.base import Watch
from offblock.records.ledger import Result, Status
from offblock.warehouse import declarations, raw
from offblock.warehouse.connection import Connection
from offblock.warehouse.project import CORE, PROJECT
from offblock.warehouse.run import Run
from offblock.warehouse.spans import Split

Metadata = dict[str, Any]
"""What to show of an asset. A function stands for Markdown, which is made only if it is shown."""


@dataclass(frozen=True)
class Asset:
    """Something that Python makes. `name` and `reads` are dotted, like `marts.delay_board`."""

    name: str
    reads: tuple[str, ...] = ()
    description: str = ""
    """Left out for a declared table."""
    table: str = ""
    """The table that holds it, if that has another name."""


@dataclass(frozen=True)
class Training:
    """Models that train as one step, which on a cluster runs beside the others."""

    name: str
    assets: tuple[Asset, ...]
    work: Callable[[Run, Collection[str]], Mapping[str, Metadata]]
    """Trains the named assets. Gives the metadata of each that it could."""


@dataclass(frozen=True)
class Outcome:
    """What scoring tells the user."""

    note: str = ""
    metrics: Metadata = field(default_factory=dict)
    status: Status = "published"


class Task:
    """The base has dbt models and no more. Its steps are listed in `workflows/steps.py`."""

    name: str
    batch_sources: tuple[str, ...] = ()
    """The kinds of batch that fill its raw tables."""
    inputs: tuple[Asset, ...] = ()
    """What `read` makes, besides the raw tables."""
    scores: tuple[Asset, ...] = ()
    """What `score` makes."""
    split: Split | None = None
    watches: Sequence[Watch] = ()

    @property
    def readings(self) -> tuple[Asset, ...]:
        """All that `read` makes."""
        return (*(Asset(t.qualified) for t in declarations.raw_tables(self.name)), *self.inputs)

    def collect(self, run: Run) -> None:
        """Take new data into the records, before any step of a whole night."""

    def read(self, run: Run, con: Connection, names: Collection[str]) -> None:
        """Bring the named raw tables and `inputs` up to date with the records."""
        if wanted := [t for t in declarations.raw_tables(self.name) if t.qualified in names]:
            own = [batch for batch in all_batches(run.home) if batch.source in self.batch_sources]
            raw.sync(run.home, con, own, wanted)

    def skip_reason(self, run: Run, con: Connection) -> str | None:
        """Why there is nothing to build. That is not a failure."""
        return None

    def plan(self, run: Run, con: Connection) -> None:
        """Fill the `control` tables that its dbt models read, and give each day its version."""

    def trainings(self, home: Home) -> Sequence[Training]:
        """The last one makes `models.<task>`."""
        return ()

    def score(self, run: Run) -> Outcome:
        """Issue predictions, and write the marts in `scores`."""
        raise NotImplementedError

    def hand_off(self, run: Run, result: Result | None) -> None:
        """Pass on how a run that scores has fared. With no result, it has only begun."""


@cache
def all_tasks() -> dict[str, Task]:
    """By name, with `core` first and the user's project last."""
    found = discover("offblock.products", "TASK", "task")
    found.sort(key=lambda task: (task.name != CORE, task.name == PROJECT))
    return {task.name: task for task in found}
