"""The record of which version is the champion, and why. The newest entry holds all the state."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Any

from offblock.base import clock
from offblock.base.home import Home
from offblock.base.store import Journal

if TYPE_CHECKING:
    from offblock.lifecycle.models.registry import Version


@dataclass(frozen=True)
class Trial:
    """The versions running in shadow since the latest contest, all fitted on the same rows."""

    shadows: dict[str, str]
    """Each recipe's version."""
    seen_until: str
    """The last day of any row that they, or that contest, have seen."""
    rows: int
    """How long the history was then."""
    code_version: str


@dataclass(frozen=True)
class Decision:
    task: str
    scope: str
    decided_at: str
    action: str
    version: str
    previous_version: str | None
    reason: str
    is_held: bool = False
    """A user chose the version, and no run replaces it."""
    trial: Trial | None = None
    contest: dict[str, Any] = field(default_factory=dict)
    """The evidence, if this decision was a contest."""
    decision_id: int = 0

    def is_about(self, task: str | None, scope: str | None) -> bool:
        """Whether it fits what a user typed, if anything."""
        is_task = not task or task == self.task
        return is_task and (not scope or scope.lower() == self.scope.lower())


def decide(
    home: Home,
    champion: "Version",
    at: datetime,
    action: str,
    reason: str,
    *,
    is_held: bool = False,
    trial: Trial | None = None,
    contest: dict[str, Any] | None = None,
) -> None:
    """Make a version the champion of its scope. Without a new `trial`, the present one goes on."""
    last = latest(home, champion.task, champion.scope)
    decision = Decision(
        champion.task,
        champion.scope,
        clock.iso(at),
        action,
        champion.version,
        last.version if last else None,
        reason,
        is_held,
        trial or (last.trial if last else None),
        contest or {},
    )
    entry = {name: value for name, value in asdict(decision).items() if name != "decision_id"}
    journal(home, champion.task, champion.scope).append(entry)


def newest_first(home: Home, task: str, scope: str, after: int = 0) -> Iterator[Decision]:
    for number, entry in journal(home, task, scope).newest_first(after):
        trial = entry.pop("trial")
        yield Decision(**entry, trial=Trial(**trial) if trial else None, decision_id=number)


def latest(home: Home, task: str, scope: str) -> Decision | None:
    return next(newest_first(home, task, scope), None)


def standing(home: Home, task: str = "*") -> list[Decision]:
    """The latest decision of each scope."""
    return [last for each in scopes(home, task) if (last := latest(home, *each))]


def scopes(home: Home, task: str = "*") -> list[tuple[str, str]]:
    """Each task and scope that has decisions."""
    return [(p.parent.name, p.name) for p in sorted(home.records.glob(f"decisions/{task}/*/"))]


def journal(home: Home, task: str, scope: str) -> Journal:
    return Journal(home.records / "decisions" / task / scope)
