"""Makes Dagster's SQLite event log cheap to write during a run.

Dagster opens the file anew for each of a night's thousand events, and each closing waits for the
disk twice. A hook of SQLAlchemy's lends it open connections instead.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import dagster as dg
from sqlalchemy import Engine, QueuePool, event

_pools: dict[str, QueuePool] = {}


def folder(instance: dg.DagsterInstance) -> Path:
    """It has a file for each run, and one that indexes them all."""
    return Path(instance.root_directory, "history", "runs")


@contextmanager
def kept_open(instance: dg.DagsterInstance) -> Iterator[None]:
    """Meanwhile, a connection to the event log stays open until the next `flush`."""
    own = folder(instance)

    def lend(dialect: Any, record: Any, arguments: list[str], options: dict[str, Any]) -> Any:
        if dialect.name != "sqlite" or Path(path := arguments[0]).parent != own:
            return None
        if path not in _pools:
            _pools[path] = QueuePool(partial(_connect, path, options))
        return _pools[path].connect()

    event.listen(Engine, "do_connect", lend)
    try:
        yield
    finally:
        event.remove(Engine, "do_connect", lend)
        flush()


def flush() -> None:
    """Close the files. Their write-ahead logs then reach them, which is what the UI watches for."""
    while _pools:
        _pools.popitem()[1].dispose()


def _connect(path: str, options: dict[str, Any]) -> Any:
    connection = sqlite3.connect(path, **options | {"check_same_thread": False})
    # A power cut can then lose the events since the last flush, but cannot damage the file.
    connection.execute("pragma synchronous = normal")
    return connection
