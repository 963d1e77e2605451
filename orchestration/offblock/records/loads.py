"""Loaded files, each kept byte for byte beside a note of when and how it came in."""

import hashlib
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from filelock import FileLock

from offblock.base import clock, store
from offblock.base.errors import OffblockError
from offblock.base.home import Home


@dataclass(frozen=True)
class Load:
    load_id: int
    kind: str
    name: str
    sha256: str
    loaded_at: datetime
    is_simulated: bool
    options: dict[str, str]
    """What the user said about an ambiguous file, kept so that it can be read again."""
    file: Path
    retracted_at: datetime | None = None


def history(home: Home) -> list[Load]:
    """Every load, oldest first, retracted ones included."""
    return [_read(folder) for folder in sorted((home.records / "loads").glob("[0-9]*"))]


def active(home: Home) -> list[Load]:
    return [load for load in history(home) if load.retracted_at is None]


def last_id(home: Home) -> int:
    return max((int(folder.name) for folder in (home.records / "loads").glob("[0-9]*")), default=0)


def sha256_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def add(
    home: Home,
    kind: str,
    path: Path,
    accept: Callable[[Load], object],
    *,
    is_simulated: bool = False,
    options: dict[str, str] | None = None,
) -> tuple[Load, bool]:
    """Record `path` unless `accept` raises. Returns its load, and whether that is new."""
    root = home.records / "loads"
    root.mkdir(parents=True, exist_ok=True)
    sha256 = sha256_of(path)
    with FileLock(root / ".lock"):
        earlier = history(home)
        for load in earlier:
            if (load.kind, load.sha256, load.retracted_at) == (kind, sha256, None):
                return load, False
        # The newest load wins, so its time must be the latest even if the clock was set back.
        loaded_at = max([clock.now(), *(e.loaded_at + timedelta(microseconds=1) for e in earlier)])
        folder = root / f"{last_id(home) + 1:06d}"
        with store.atomically(folder) as scratch:
            (scratch / "file").mkdir(parents=True)
            shutil.copyfile(path, scratch / "file" / path.name)
            note = {
                "load_id": int(folder.name),
                "kind": kind,
                "name": path.name,
                "sha256": sha256,
                "loaded_at": loaded_at.isoformat(),
                "is_simulated": is_simulated,
                "options": options or {},
            }
            store.write_json(scratch / "load.json", note)
            accept(_read(scratch))
        return _read(folder), True


def find(home: Home, load_id: int) -> Load:
    folder = home.records / "loads" / f"{load_id:06d}"
    if not folder.is_dir():
        raise OffblockError(f"There is no load {load_id}. `offblock loads` lists them.")
    return _read(folder)


def retract(home: Home, load_id: int) -> Load:
    """Stop using a load. Its file stays, so what was issued from it can still be explained."""
    load = find(home, load_id)
    if load.retracted_at is None:
        note = {"retracted_at": clock.now().isoformat(), "after_load_id": last_id(home)}
        store.write_json(load.file.parents[1] / "retracted.json", note)
    return find(home, load_id)


def _read(folder: Path) -> Load:
    values = store.read_json(folder / "load.json")
    values["loaded_at"] = datetime.fromisoformat(values["loaded_at"])
    if (retraction := folder / "retracted.json").exists():
        values["retracted_at"] = datetime.fromisoformat(store.read_json(retraction)["retracted_at"])
    return Load(**values, file=folder / "file" / values["name"])
