"""Stored pulls as batches: a packed day is one, and so is each hour of an open day."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from offblock.base import code_version, store
from offblock.base.home import Home
from offblock.ingest.parsing import rows
from offblock.records import pulls, rewinds
from offblock.warehouse.batches import Batch, RawWriter, folder_of


def batches(home: Home) -> list[Batch]:
    periods = []
    for is_simulated in (False, True):
        folder = pulls.root(home, is_simulated)
        for path in pulls.packed_days(folder):
            start = datetime.fromisoformat(path.stem).replace(tzinfo=UTC)
            periods.append((path.stem, [path], start + timedelta(1), is_simulated))
        for hour, paths in groupby(pulls.loose_files(folder), key=lambda path: path.name[:11]):
            start = datetime.strptime(hour, "%Y%m%dT%H").replace(tzinfo=UTC)
            periods.append((hour, list(paths), start + timedelta(hours=1), is_simulated))
    if not periods:
        return []
    from offblock.ingest import config

    rewound, section = rewinds.pull_ids(home), config.read(home)
    return [_batch(*period, rewound, section) for period in periods]


def tidy(home: Home, now: datetime) -> None:
    """Pack the finished days, and drop the parsed copies of open hours that have since grown."""
    for is_simulated in (False, True):
        pulls.compact(pulls.root(home, is_simulated), now)
    current = {folder_of(home, batch) for batch in batches(home)}
    for folder in {*(home.warehouse / "parsed").glob("*-pulls-*")} - current:
        store.remove(folder)


def _batch(
    period: str,
    paths: Sequence[Path],
    ends_at: datetime,
    is_simulated: bool,
    rewound: set[str],
    section: Any,
) -> Batch:
    from offblock.ingest.sources import all_services

    reading = (
        option
        for name, service in all_services().items()
        for option in service.reading_options(getattr(section, name))
    )
    rewound = {each for each in rewound if each.startswith(period.replace("-", ""))}
    sizes = ((path.name, path.stat().st_size) for path in paths)
    content = code_version.digest(is_simulated, *sizes, *sorted(rewound), *reading)
    return Batch(
        f"pulls-{period}-{content[:8]}",
        "pulls",
        ends_at + pulls.LONGEST_PULL,
        partial(_parse, paths, rewound, section),
        is_live=True,
        is_simulated=is_simulated,
    )


def _parse(paths: Sequence[Path], rewound: set[str], section: Any, out: RawWriter) -> None:
    from offblock.ingest.sources import all_services

    services, tables = all_services(), defaultdict[str, list[rows.Row]](list)
    memory = defaultdict[str, dict[object, object]](dict)
    for pull in (pull for path in paths for pull in pulls.read_file(path)):
        if pull.pull_id in rewound:
            continue
        attempt = asdict(replace(pull, replies=())) | {"replies": len(pull.replies)}
        service, seen = services[pull.source], memory[f"{pull.source} {pull.airport}"]
        answered = replace(pull, replies=[r for r in pull.replies if r.status == 200])
        try:
            tables[service.table] += service.rows(answered, getattr(section, pull.source), seen)
        except Exception as error:  # A pull cannot be retracted, so none may stop a run.
            attempt |= {"outcome": "failed", "note": f"Its replies cannot be read: {error!r}"}
            seen.clear()  # Or its rows would count as stored when the next pull repeats them.
        tables["pulls"].append(attempt)
    for table, parsed in tables.items():
        rows.write(out, table, parsed)
