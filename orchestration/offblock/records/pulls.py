"""Pulls from sources: each a file of the replies as received, then a line on how it ended.

A day's files are packed into one zip once the day is over, so a year is 365 files.
"""

import gzip
import io
import json
import os
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import IO, Any

from offblock.base import store
from offblock.base.home import Home

SUFFIX = ".jsonl.gz"
# No pull lasts this long, so an older file is no longer being written.
LONGEST_PULL = timedelta(hours=1)


@dataclass(frozen=True)
class StoredReply:
    received_at: datetime
    request: dict[str, Any]
    status: int
    body: str


@dataclass(frozen=True)
class StoredPull:
    pull_id: str
    source: str
    airport: str
    subject: str
    started_at: datetime
    finished_at: datetime
    replies: Sequence[StoredReply]
    outcome: str = "interrupted"
    note: str = ""
    gap_from_at: datetime | None = None


def root(home: Home, is_simulated: bool) -> Path:
    return home.records / ("simulated-pulls" if is_simulated else "pulls")


class Recorder:
    """Appends to one pull's file. Each line is on disk before anything reads the reply."""

    def __init__(self, folder: Path, source: str, airport: str, subject: str, at: datetime) -> None:
        day = folder / f"{at:%Y-%m-%d}"
        day.mkdir(parents=True, exist_ok=True)
        pull_id = f"{at:%Y%m%dT%H%M%S%f}-{source}-{airport}-{subject}".replace(" ", "-")
        self.path = day / f"{pull_id}{SUFFIX}"
        head = {"source": source, "airport": airport, "subject": subject, "started_at": at}
        self._append({"format": store.FORMAT, **head})

    def reply(self, at: datetime, request: Mapping[str, Any], status: int, body: bytes) -> None:
        # Bytes that are not UTF-8 survive as escapes.
        text = body.decode(errors="surrogateescape")
        self._append({"received_at": at, "request": request, "status": status, "body": text})

    def finish(self, at: datetime, outcome: str, note: str, gap_from_at: datetime | None) -> None:
        ending = {"finished_at": at, "outcome": outcome, "note": note, "gap_from_at": gap_from_at}
        self._append(ending)

    def _append(self, entry: Mapping[str, Any]) -> None:
        with self.path.open("ab") as stream:
            stream.write(gzip.compress(f"{json.dumps(entry, default=str)}\n".encode(), 6))
            stream.flush()
            os.fsync(stream.fileno())


def read_file(path: Path) -> Iterator[StoredPull]:
    """The pulls in a pull's file or a day's zip."""
    if path.suffix != ".zip":
        with path.open("rb") as stream:
            yield from _read(path, stream)
        return
    with _unzipping(path) as archive:
        for name in sorted(archive.namelist()):
            # Read whole, so that its checksum is compared before any line of it is believed.
            yield from _read(path / name, io.BytesIO(archive.read(name)))


@contextmanager
def _unzipping(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (zipfile.BadZipFile, EOFError) as error:
        remedy = (
            "Restore it from a backup, or move it out of the records to go on without that day."
        )
        raise store.DamagedError(path, error, remedy) from None


def _read(path: Path, stream: IO[bytes]) -> Iterator[StoredPull]:
    entries = []
    try:
        for line in gzip.open(stream):  # noqa: SIM115
            entries.append({k: _typed(k, v) for k, v in json.loads(line).items()})
    except (EOFError, gzip.BadGzipFile, zlib.error, ValueError):
        pass  # It is being written, or the power failed. The whole lines stand.
    if entries:
        head, *rest = entries
        store.require_known_format(path, head.pop("format"))
        replies = [StoredReply(**entry) for entry in rest if "body" in entry]
        last_heard = replies[-1].received_at if replies else head["started_at"]
        ending = next((entry for entry in rest if "outcome" in entry), {"finished_at": last_heard})
        yield StoredPull(path.name.removesuffix(SUFFIX), replies=replies, **head, **ending)


def _typed(key: str, value: Any) -> Any:
    return datetime.fromisoformat(value) if key.endswith("_at") and value else value


def packed_days(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9]*.zip"))


def loose_files(folder: Path) -> Iterator[Path]:
    """The pulls that no zip holds yet, oldest first."""
    for day in sorted(folder.glob("????-??-??")):
        packed = _names_in(day.with_suffix(".zip"))
        yield from (path for path in sorted(day.glob(f"*{SUFFIX}")) if path.name not in packed)


def compact(folder: Path, now: datetime) -> None:
    """Pack each finished day. Nothing else may be reading the records."""
    last_open = (now - LONGEST_PULL).astimezone(UTC).date()
    days = [day for day in folder.glob("????-??-??") if date.fromisoformat(day.name) < last_open]
    for day in days:
        target = day.with_suffix(".zip")
        packed = _names_in(target)
        with store.atomically(target) as scratch:
            if packed:
                scratch.write_bytes(target.read_bytes())
            with zipfile.ZipFile(scratch, "a", strict_timestamps=False) as archive:
                for path in sorted(day.glob(f"*{SUFFIX}")):
                    if path.name not in packed:
                        archive.write(path, path.name)
        store.remove(day)


def _names_in(archive: Path) -> set[str]:
    if not archive.exists():
        return set()
    with _unzipping(archive) as opened:
        return set(opened.namelist())
