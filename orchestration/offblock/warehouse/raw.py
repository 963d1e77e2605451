"""Points the `raw` views at the parsed records, and marks the days that they change."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date, datetime, timedelta
from pathlib import Path

from offblock.base import clock, code_version
from offblock.base.discovery import discover
from offblock.base.home import Home
from offblock.warehouse import days, declarations, restatements, tables
from offblock.warehouse.batches import Batch, Part, folder_of, parsed
from offblock.warehouse.connection import Connection
from offblock_expectations.declarations import ByDay

# An archive's facts about a day become known in two bursts, given here as days from its start:
# the schedule a year ahead, and the outcomes around the day itself. The readers refuse a delay
# of more than two weeks either way.
SCHEDULE_BURST = (-370, -360)
OUTCOME_BURST = (-17, 18)

Parts = Sequence[tuple[Batch, Part]]


def all_batches(home: Home) -> list[Batch]:
    return [
        batch for listed in discover("offblock.ingest", "all_batches") for batch in listed(home)
    ]


def sync(
    home: Home, con: Connection, as_of: datetime, forced_days: Collection[date] = ()
) -> dict[str, int]:
    """Bring `raw` and `control` up to date. Returns the usable rows of each raw table."""
    parts = [(batch, part) for batch in all_batches(home) for part in parsed(home, batch)]
    tables.write(con, "control.run", [{"as_of": as_of}])
    tables.write(con, "control.parts", [_describe(batch, part) for batch, part in parts])
    by_day = {table.name: table.by_day for table in declarations.raw_tables() if table.by_day}
    stale = {
        domain: _plan(con, domain, _batches_by_day(parts, by_day, domain), as_of, forced_days)
        for domain in {rule.domain for rule in by_day.values()}
    }
    files = defaultdict[str, dict[Batch, list[Path]]](dict)
    for table in declarations.raw_tables():
        own = [(batch, part) for batch, part in parts if part.table == table.name]
        if rule := table.by_day:
            needed = _within_reach(stale[rule.domain], rule.reach_days)
            own = [(batch, part) for batch, part in own if not needed.isdisjoint(part.days)]
        for batch, part in own:
            files[table.name].setdefault(batch, []).append(folder_of(home, batch) / part.file_name)
        if not table.restated:
            paths = [path for each in files[table.name].values() for path in each]
            empty = f"select {tables.select_declared(table)} limit 0"
            rows = restatements.usable_rows(paths) if paths else empty
            con.execute(f"create or replace view {table.qualified} as {rows}")
    restatements.sync(con, files)
    return {
        table.name: sum(part.rows for _, part in parts if part.table == table.name)
        for table in declarations.raw_tables()
    }


def _describe(batch: Batch, part: Part) -> dict[str, object]:
    return {
        "batch_id": batch.batch_id,
        "source": batch.source,
        "raw_table": part.table,
        "loaded_at": batch.loaded_at,
        "is_simulated": batch.is_simulated,
        "usable_rows": part.rows,
        "set_aside_rows": sum(part.set_aside.values()),
        "first_date": min(part.days, default=None),
        "last_date": max(part.days, default=None),
    }


def _within_reach(of: Collection[date], reach_days: int) -> set[date]:
    return {day + timedelta(step) for day in of for step in range(-reach_days, reach_days + 1)}


def _batches_by_day(parts: Parts, by_day: dict[str, ByDay], domain: str) -> dict[date, list[Batch]]:
    """The batches that each day's facts depend on: its own, and those of days it remembers."""
    own = defaultdict[date, dict[str, Batch]](dict)
    memory = defaultdict[date, int](int)
    for batch, part in parts:
        if (rule := by_day.get(part.table)) and rule.domain == domain:
            for day in _within_reach(part.days, rule.reach_days):
                own[day][batch.batch_id] = batch
                memory[day] = max(memory[day], rule.memory_days)
    return {
        day: [b for back in range(span + 1) for b in own[day - timedelta(back)].values()]
        for day, span in memory.items()
    }


def _plan(
    con: Connection,
    domain: str,
    batches: dict[date, list[Batch]],
    as_of: datetime,
    forced_days: Collection[date],
) -> set[date]:
    """Plan the facts, which hold all that is loaded, and the marts, which stop at the as-of."""
    code = code_version.of_warehouse()
    facts = {
        day: code_version.digest(code, *sorted(batch.batch_id for batch in touching))
        for day, touching in batches.items()
    }
    seen = {
        day: code_version.digest(version, _vantage(day, batches[day], as_of))
        for day, version in facts.items()
    }
    days.plan(con, f"{domain}_as_of", seen, forced_days)
    return days.plan(con, domain, facts, forced_days)


def _vantage(day: date, batches: list[Batch], as_of: datetime) -> str:
    """The same text for any two as-of times that see the same facts about `day`."""
    ahead = (as_of - clock.midnight(day)) / timedelta(days=1)
    is_moving = (
        any(batch.is_live and batch.loaded_at > as_of for batch in batches)
        or SCHEDULE_BURST[0] <= ahead <= SCHEDULE_BURST[1]
        or OUTCOME_BURST[0] <= ahead <= OUTCOME_BURST[1]
    )
    return as_of.isoformat() if is_moving else f"{ahead > SCHEDULE_BURST[1]} {ahead > 0}"
