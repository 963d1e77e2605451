"""Deletes what a home no longer needs, so that it can run for years. It never deletes a record."""

import time
from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path

from offblock.base import code_version, store
from offblock.ingest.batches import all_batches
from offblock.quality import verdicts
from offblock.records import ledger
from offblock.warehouse import user_project
from offblock.warehouse.batches import folder_of
from offblock.warehouse.run import Run
from offblock.workflows.reports import Report, Selection

KEEP_RUN_LOGS = timedelta(days=90)
NEWEST_RUN_LOGS = 50
KEEP_UNUSED_VERDICTS = timedelta(days=2)
# Loads and polls take no writer lock, so what they may still be writing is left for a while.
ABANDONED_AFTER = timedelta(hours=6)
UNFINISHED = ".*.tmp"


def step(run: Run, wanted: Selection) -> Report:
    return Report({name: {"deleted": tidy(run)} for name in wanted.assets})


def tidy(run: Run) -> int:
    """Returns how many files and folders it deleted. The caller holds the writer lock."""
    home = run.home
    parsed = home.warehouse / "parsed"
    with run.connect() as con:
        read = con.execute("select distinct path from control.parts").fetchall()
    current = {folder_of(home, batch) for batch in all_batches(home)}
    current |= {(home.root / path).parent for (path,) in read}
    caches = (home.warehouse / "cache").glob("*-*")
    run_logs = sorted(ledger.folder(home).glob("[0-9]*.json"))[:-NEWEST_RUN_LOGS]
    patterns = (f"{'*/' * depth}{UNFINISHED}" for depth in range(4))
    unfinished = [path for pattern in patterns for path in home.records.glob(pattern)]
    unused = [
        *home.published.glob(f"{UNFINISHED}*"),
        *home.warehouse.glob(UNFINISHED),
        *(path for path in caches if code_version.of_dbt_files() not in path.name),
        *_older(set(parsed.glob("*")) - current, ABANDONED_AFTER),
        *_older(unfinished, ABANDONED_AFTER),
        *_older(run_logs, KEEP_RUN_LOGS),
        *_older(verdicts.folder(home).glob("*"), KEEP_UNUSED_VERDICTS),
        *_older(user_project.unused_copies(home), ABANDONED_AFTER),
    ]
    for path in unused:
        store.remove(path)
    return len(unused)


def _older(paths: Iterable[Path], age: timedelta) -> list[Path]:
    limit = time.time() - age.total_seconds()
    return [path for path in paths if path.exists() and path.stat().st_mtime < limit]
