"""Publishes one task's marts: update a private copy of the database, then rename it into place."""

import shutil
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

from offblock.base import settings, store
from offblock.base.home import Home
from offblock.warehouse import days, declarations, integrity, tables
from offblock.warehouse.connection import Connection, connect, existing, literal
from offblock_expectations.declarations import Table

# Analysts' tools lag behind DuckDB's releases.
STORAGE_VERSION = "v1.2.0"


def unpublished_rows(home: Home, con: Connection, marts: Collection[Table]) -> dict[Table, str]:
    """For each mart, a query on the work file of the rows that the next publish would copy."""
    before = _published_days(home)
    queries = {table: f"select * from work.{table.qualified}" for table in marts}
    for table in marts:
        if table.by_day:
            changed = _changed(days.versions(con, table.by_day.domain), before[table.name])
            queries[table] += f" where {_on_days(table, changed)}"
    return queries


def publish(
    home: Home,
    build: Mapping[str, Any],
    *,
    keep: Collection[Table] = (),
    skipped: Collection[Mapping[str, Any]] = (),
) -> None:
    """Publish the task of `build`, a row of `marts.builds`, except the tables in `keep`.

    The tasks in `skipped` have no data, so their marts are emptied in the same step.
    """
    task = build["task"]
    with connect(home.work_file) as work:
        versions = {
            table: days.versions(work, table.by_day.domain)
            for table in declarations.marts(task)
            if table.by_day
        }
    before = _published_days(home)
    is_sound = integrity.is_sound(home, home.published_file)
    with _replacing(home, home.published_file, start_from_it=is_sound) as con:
        con.execute(f"attach {literal(home.work_file)} as work (read_only)")
        con.execute("begin; create schema if not exists meta")
        con.execute("create table if not exists meta.days (mart text, day date, version text)")
        present = existing(con)
        for table in declarations.marts():
            if table.qualified not in present:
                tables.create(con, table)
        for table in declarations.marts(task):
            if table in versions:
                _copy_days(con, table, versions[table], before[table.name])
            elif table not in keep:
                tables.create(con, table)
                con.execute(f"insert into {table.qualified} by name from work.{table.qualified}")
        for row in skipped:
            for table in declarations.marts(row["task"]):
                _copy_days(con, table, {}, {})
        _copy_shared(con, [build, *skipped], keep)
        con.execute("commit")
    integrity.seal(home, home.published_file)


def publish_board(home: Home, task: str, scores_id: str, marts: Mapping[str, Any]) -> None:
    """Publish a few small marts that stand in for those of one nightly build."""
    with _replacing(home, home.board_file, start_from_it=False) as con:
        for name, rows in marts.items():
            tables.write(con, name, rows)
        con.execute("create schema meta")
        con.execute(
            "create table meta.follows as select ? as task, ? as scores_id", [task, scores_id]
        )


@contextmanager
def _replacing(home: Home, path: Path, *, start_from_it: bool) -> Iterator[Connection]:
    with store.atomically(path) as scratch:
        if start_from_it:
            shutil.copyfile(path, scratch)
        config = {
            "storage_compatibility_version": STORAGE_VERSION,
            "memory_limit": settings.load(home).memory_limit,
            # The marts' texts are short codes, on which these two only waste time.
            "disabled_compression_methods": "fsst,zstd",
        }
        with connect(scratch, **config) as con:
            yield con
            # Closing would checkpoint too, but silently lose the rows if the disk is full.
            con.execute("checkpoint")
        scratch.chmod(0o444)


def _copy_days(
    con: Connection, table: Table, wanted: Mapping[date, str], before: Mapping[date, str]
) -> None:
    changed = _changed(wanted, before)
    if before.keys() <= changed:
        tables.create(con, table)
    else:
        con.execute(f"delete from {table.qualified} where {_on_days(table, changed)}")
    if changed:
        rows = f"from work.{table.qualified} where {_on_days(table, changed)}"
        con.execute(f"insert into {table.qualified} by name {rows}")
    con.execute("delete from meta.days where mart = ?", [table.name])
    listed = [{"mart": table.name, "day": day, "version": v} for day, v in wanted.items()]
    tables.append(con, "meta.days", listed)


def _copy_shared(
    con: Connection, builds: Collection[Mapping[str, Any]], keep: Collection[Table]
) -> None:
    """Replace these tasks' rows in the shared marts. The others' move to today's columns."""
    is_own = f"task in ({', '.join(literal(build['task']) for build in builds)})"
    for table in declarations.marts("shared"):
        if table in keep:
            continue
        name = table.qualified
        declared = tables.select_declared(table, con.sql(f"from {name}").columns)
        others = con.sql(f"select {declared} from {name} where not {is_own}").to_arrow_table()
        tables.write(con, name, others)
        con.execute(f"insert into {name} by name from work.{name} where {is_own}")
    for build in builds:
        tables.append(con, "marts.builds", [dict(build)])


def _changed(wanted: Mapping[date, str], before: Mapping[date, str]) -> set[date]:
    return {day for day in {*wanted, *before} if wanted.get(day) != before.get(day)}


def _on_days(table: Table, these: Collection[date]) -> str:
    assert table.by_day
    listed = ", ".join(literal(day) for day in sorted(these))
    column = table.by_day.column
    # A row with no day belongs to no version. It is always selected, so that the contracts see it.
    return f"({column}::date in (select unnest([{listed}]::date[])) or {column} is null)"


def _published_days(home: Home) -> defaultdict[str, dict[date, str]]:
    """The version of each day, by mart."""
    found: defaultdict[str, dict[date, str]] = defaultdict(dict)
    if integrity.is_sound(home, home.published_file):
        with connect() as con:
            con.execute(f"attach {literal(home.published_file)} as published (read_only)")
            for mart, day, version in con.execute("from published.meta.days").fetchall():
                found[mart][day] = version
    return found
