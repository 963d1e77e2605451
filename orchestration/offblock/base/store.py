"""Writes files that appear whole or not at all, and reads them back."""

import json
import os
import re
import shutil
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from offblock.base.errors import OffblockError

FORMAT = 1
# What is left of `s3://bucket` or `postgresql://host` once it has been read as a path.
URL = re.compile(r"[a-z][a-z0-9+.-]+:/", re.IGNORECASE)


class DamagedError(OffblockError):
    def __init__(
        self, path: Path, cause: object, remedy: str = "Restore it from a backup."
    ) -> None:
        super().__init__(f"{path} is damaged ({cause}). {remedy}")


@contextmanager
def atomically(path: Path) -> Iterator[Path]:
    """Yield a scratch path for a file or folder, which becomes `path` if the block succeeds."""
    if url := URL.match(str(path)):
        raise OffblockError(f"Offblock writes to local paths, and {url[0]}/ begins an address.")
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        yield scratch
        for written in [*scratch.rglob("*"), scratch]:
            _sync(written)
        scratch.replace(path)
        _sync(path.parent)
    finally:
        remove(scratch)


def remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def write_json(path: Path, values: Mapping[str, Any]) -> None:
    with atomically(path) as scratch:
        text = json.dumps({"format": FORMAT, **values}, indent=1, default=str)
        scratch.write_text(text + "\n", encoding="utf-8")


def read_json(path: Path) -> dict[str, Any]:
    try:
        values: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
        found = int(values.pop("format"))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise DamagedError(path, error) from None
    require_known_format(path, found)
    return values


def require_known_format(path: Path, found: int) -> None:
    if found > FORMAT:
        raise OffblockError(
            f"{path} has record format {found}, and this Offblock reads up to {FORMAT}. Upgrade it."
        )


class Journal:
    """A folder of small numbered entries, such as decisions, alerts or overrides."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def append(self, entry: Mapping[str, Any]) -> int:
        return self.extend([entry])[0]

    def extend(self, entries: Sequence[Mapping[str, Any]]) -> range:
        """Append the entries, and return their numbers."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / ".lock"):
            first = max((int(path.stem) for path in self._paths()), default=0) + 1
            for number, entry in enumerate(entries, first):
                write_json(self.folder / f"{number:07d}.json", entry)
        return range(first, first + len(entries))

    def entries(self) -> list[dict[str, Any]]:
        return [read_json(path) for path in self._paths()]

    def newest_first(self, after: int = 0) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each entry numbered above `after`, with its number. Files are opened only as needed."""
        for path in reversed(self._paths()):
            if int(path.stem) <= after:
                return
            yield int(path.stem), read_json(path)

    def _paths(self) -> list[Path]:
        return sorted(self.folder.glob("[0-9]*.json"))
