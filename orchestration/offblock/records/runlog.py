"""How each run went. Plain files, so that `status` works when nothing else does."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from filelock import FileLock

from offblock.base import clock, store
from offblock.base.home import Home

Status = Literal["published", "degraded", "skipped", "failed"]


@dataclass(frozen=True)
class Entry:
    run_id: str
    command: str
    as_of: str
    is_as_of_given: bool
    started_at: str = ""
    finished_at: str | None = None
    tasks: dict[str, dict[str, str]] = field(default_factory=dict)
    """Each task's `status` and `note`."""
    findings: dict[str, list[dict[str, str]]] = field(default_factory=dict)
    """Each task's checks that did not simply pass."""

    @property
    def failures(self) -> dict[str, str]:
        return {task: v["note"] for task, v in self.tasks.items() if v["status"] == "failed"}


def recent(home: Home, limit: int = 50) -> list[Entry]:
    """Newest first."""
    paths = sorted(_folder(home).glob("[0-9]*.json"), reverse=True)[:limit]
    return [Entry(**store.read_json(path)) for path in paths]


def find(home: Home, run_id: str) -> Entry | None:
    path = _path(home, run_id)
    return Entry(**store.read_json(path)) if path.exists() else None


def update(home: Home, run_id: str, **values: object) -> None:
    """Set fields of a run's entry. A dict is merged into the one already there."""
    _folder(home).mkdir(parents=True, exist_ok=True)
    with FileLock(_folder(home) / ".lock"):
        path = _path(home, run_id)
        entry = store.read_json(path) if path.exists() else {"run_id": run_id}
        for key, value in values.items():
            entry[key] = entry.get(key, {}) | value if isinstance(value, dict) else value
        store.write_json(path, entry)


def set_task(home: Home, run_id: str, task: str, status: Status, note: str) -> None:
    update(home, run_id, tasks={task: {"status": status, "note": note}})


def _folder(home: Home) -> Path:
    return home.logs / "runs"


def _path(home: Home, run_id: str) -> Path:
    new = _folder(home) / f"{clock.now():%Y%m%dT%H%M%S%f}-{run_id}.json"
    return next(_folder(home).glob(f"[0-9]*-{run_id}.json"), new)
