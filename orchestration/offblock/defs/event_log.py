"""Dagster's SQLite event log, in the same files, without a new engine for every event.

A night logs hundreds of events and a backfill thousands, and setting up costs more than writing.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from dagster._core.storage.event_log.sqlite import sqlite_event_log as stock
from dagster._core.storage.sqlite import SQLITE_BUSY_TIMEOUT_SECONDS
from sqlalchemy import Connection, Engine, NullPool, create_engine


class EventLog(stock.SqliteEventLogStorage):
    def __init__(self, like: stock.SqliteEventLogStorage) -> None:
        self._engine = lru_cache(maxsize=8)(self._new_engine)
        super().__init__(like._base_dir, like.inst_data)

    def _new_engine(self, shard: str) -> Engine:
        with super()._connect(shard):
            pass  # which creates the file
        # The UI follows a run by its file, which changes only when the last connection closes.
        pool = None if shard == stock.INDEX_SHARD_NAME else NullPool
        url = self.conn_string_for_shard(shard)
        return create_engine(
            url, poolclass=pool, connect_args={"timeout": SQLITE_BUSY_TIMEOUT_SECONDS}
        )

    @contextmanager
    def _connect(self, shard: str) -> Iterator[Connection]:
        with self._engine(shard).begin() as con:
            yield con

    def dispose(self) -> None:
        self._engine(stock.INDEX_SHARD_NAME).dispose()
        super().dispose()
