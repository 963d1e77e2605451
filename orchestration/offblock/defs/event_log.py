"""Makes Dagster's SQLite event log cheap to write a burst of events to.

Dagster opens the file anew for each of a night's thousand events, and each closing waits for the
disk twice. A hook of SQLAlchemy's lends it open connections instead.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import dagster as dg
from sqlalchemy import Engine, QueuePool, event

_open = ExitStack()


def folder(instance: dg.DagsterInstance) -> Path:
    """It has a file for each run, and one that indexes them all."""
    return Path(instance.root_directory, "history", "runs")


@contextmanager
def kept_open(instance: dg.DagsterInstance) -> Iterator[None]:
    """Meanwhile, or until `close`, the UI's live log of a run stands still. So keep it brief."""
    own, pools = folder(instance), dict[str, QueuePool]()

    def lend(dialect: Any, record: Any, arguments: list[str], options: dict[str, Any]) -> Any:
        if dialect.name != "sqlite" or Path(path := arguments[0]).parent != own:
            return None
        if path not in pools:
            pools[path] = QueuePool(partial(_connect, path, options))
            _open.callback(pools[path].dispose)
        return pools[path].connect()

    with _open:
        event.listen(Engine, "do_connect", lend)
        _open.callback(event.remove, Engine, "do_connect", lend)
        yield


def close() -> None:
    """Close the files. Their write-ahead logs then reach them, which is what the UI watches for."""
    _open.close()


def _connect(path: str, options: dict[str, Any]) -> Any:
    connection = sqlite3.connect(path, **options | {"check_same_thread": False})
    # A power cut can then lose the events of this burst, but cannot damage the file.
    connection.execute("pragma synchronous = normal")
    return connection
