"""Loaded files, each kept byte for byte beside a note of when and how it came in."""

import hashlib
import shutil
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from filelock import FileLock

from offblock.base import clock, store
from offblock.base.errors import OffblockError
from offblock.base.home import Home

UNKNOWN = "unknown"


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


def verify(load: Load) -> None:
    """Raise unless the stored file still has the bytes that were loaded."""
    if not _is_intact(load):
        cause = "its checksum differs" if load.file.exists() else "it is missing"
        remedy = (
            f"Load the same file again to restore it, or `offblock loads retract {load.load_id}`."
        )
        raise store.DamagedError(load.file, cause, remedy)


def restore(home: Home, path: Path, sha256: str) -> list[Load]:
    """Mend each damaged load whose bytes were this file's. Returns them."""
    damaged = [load for load in history(home) if load.sha256 == sha256 and not _is_intact(load)]
    for load in damaged:
        with store.atomically(load.file) as scratch:
            shutil.copyfile(path, scratch)
    return damaged


def _is_intact(load: Load) -> bool:
    return load.file.is_file() and sha256_of(load.file) == load.sha256


def retracted_ids(home: Home) -> list[int]:
    return sorted(int(path.parent.name) for path in home.records.glob("loads/*/retracted.json"))


def retracted_since(
    home: Home, last_load_id: int, earlier: Collection[int], kinds: Collection[str]
) -> list[int]:
    """The retracted loads that something saw, given its newest load and those retracted by then."""
    ids = (each for each in retracted_ids(home) if each <= last_load_id and each not in earlier)
    return [each for each in ids if find(home, each).kind in (*kinds, UNKNOWN)]


def add(
    home: Home,
    kind: str,
    path: Path,
    accept: Callable[[Load], object],
    *,
    is_simulated: bool = False,
    options: dict[str, str] | None = None,
    sha256: str | None = None,
) -> tuple[Load, bool]:
    """Record `path` unless `accept` raises. Returns its load, and whether that is new."""
    root = home.records / "loads"
    root.mkdir(parents=True, exist_ok=True)
    sha256 = sha256 or sha256_of(path)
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
            sha256 = sha256_of(scratch / "file" / path.name)  # The file may be growing.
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
    return _read(_folder(home, load_id))


def retract(home: Home, load_id: int) -> Load:
    """Stop using a load. Its file stays, so what was issued from it can still be explained."""
    if not (path := _folder(home, load_id) / "retracted.json").exists():
        note = {"retracted_at": clock.now().isoformat(), "after_load_id": last_id(home)}
        store.write_json(path, note)
    return find(home, load_id)


def _folder(home: Home, load_id: int) -> Path:
    folder = home.records / "loads" / f"{load_id:06d}"
    if not folder.is_dir():
        raise OffblockError(f"There is no load {load_id}. `offblock loads` lists them.")
    return folder


def _read(folder: Path) -> Load:
    """Read a load's record. Damage to it is an error only until the load is retracted."""
    retracted_at = None
    if (retraction := folder / "retracted.json").exists():
        try:
            retracted_at = datetime.fromisoformat(store.read_json(retraction)["retracted_at"])
        except store.DamagedError:
            retracted_at = datetime.fromtimestamp(retraction.stat().st_mtime, UTC)
    try:
        values = store.read_json(folder / "load.json")
    except (store.DamagedError, FileNotFoundError):
        if not retracted_at:
            remedy = f"Restore it from a backup, or `offblock loads retract {int(folder.name)}`."
            raise store.DamagedError(folder / "load.json", "it cannot be read", remedy) from None
        file = folder / "file" / UNKNOWN
        return Load(
            int(folder.name), UNKNOWN, UNKNOWN, "", retracted_at, False, {}, file, retracted_at
        )
    values["loaded_at"] = datetime.fromisoformat(values["loaded_at"])
    return Load(**values, file=folder / "file" / values["name"], retracted_at=retracted_at)
