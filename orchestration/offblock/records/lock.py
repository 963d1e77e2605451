"""One writer at a time across build, audit and publish. Readers never take this lock."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from offblock.base import clock
from offblock.base.errors import OffblockError
from offblock.base.home import Home

WAIT_SECONDS = 3600


class BusyError(OffblockError):
    """Another process is writing to the warehouse."""


@contextmanager
def writer(
    home: Home,
    purpose: str,
    wait_seconds: float = WAIT_SECONDS,
    say: Callable[[str], None] = lambda message: None,
) -> Iterator[None]:
    """Hold the lock. The system releases it if the process dies."""
    lock = _lock(home)
    try:
        try:
            lock.acquire(timeout=0)
        except Timeout:
            if wait_seconds:
                say(f"Waiting for {_named_holder(home)} to finish.")
            lock.acquire(timeout=wait_seconds)
    except Timeout:
        raise BusyError(
            f"The warehouse is held by {_named_holder(home)}. Try again when it has finished."
        ) from None
    try:
        (home.root / ".writer").write_text(
            f"{purpose} (process {os.getpid()}, since {clock.iso(clock.now())})", encoding="utf-8"
        )
        yield
    finally:
        lock.release()


def holder(home: Home) -> str | None:
    """Who is writing now, if anyone."""
    try:
        with _lock(home).acquire(timeout=0):
            return None
    except Timeout:
        return _named_holder(home)


def _lock(home: Home) -> FileLock:
    home.root.mkdir(parents=True, exist_ok=True)
    return FileLock(home.root / ".writer.lock", thread_local=False)


def _named_holder(home: Home) -> str:
    note = home.root / ".writer"
    return note.read_text(encoding="utf-8") if note.exists() else "another process"
