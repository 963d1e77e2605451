"""Deletes what a home no longer needs, so that it can run for years. It never deletes a record."""

import time
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path

from offblock.base import code_version, store
from offblock.base.home import Home
from offblock.warehouse import raw
from offblock.warehouse.batches import folder_of

KEEP_RUN_LOGS = timedelta(days=90)
NEWEST_RUN_LOGS = 50
# Loads and polls take no writer lock, so what they may still be writing is left for a while.
ABANDONED_AFTER = timedelta(hours=6)
UNFINISHED = ".*.tmp"


def tidy(home: Home) -> None:
    """The caller holds the writer lock."""
    parsed = home.warehouse / "parsed"
    current = {folder_of(home, batch) for batch in raw.all_batches(home)}
    caches = (home.warehouse / "cache").glob("*-*")
    run_logs = sorted((home.logs / "runs").glob("[0-9]*.json"))[:-NEWEST_RUN_LOGS]
    patterns = (f"{'*/' * depth}{UNFINISHED}" for depth in range(4))
    unfinished = [path for pattern in patterns for path in home.records.glob(pattern)]
    for path in (
        *home.published.glob(f"{UNFINISHED}*"),
        *home.warehouse.glob(UNFINISHED),
        *(path for path in caches if code_version.of_dbt() not in path.name),
        *_older(set(parsed.glob("*")) - current, ABANDONED_AFTER),
        *_older(unfinished, ABANDONED_AFTER),
        *_older(run_logs, KEEP_RUN_LOGS),
    ):
        store.remove(path)


def _older(paths: Iterable[Path], age: timedelta) -> list[Path]:
    limit = time.time() - age.total_seconds()
    return [path for path in paths if path.exists() and path.stat().st_mtime < limit]
