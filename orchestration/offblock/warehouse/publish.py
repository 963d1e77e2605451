"""Publishes marts: update a private copy of the database, then rename it into place."""

import shutil
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

from offblock.base import code_version, settings, store
from offblock.base.home import Home
from offblock.warehouse import days, declarations, integrity, live, tables
from offblock.warehouse.connection import Connection, connect, existing, identifier, literal, scalar
from offblock.warehouse.project import Project
from offblock_expectations.declarations import Table
from offblock_expectations.suites import rules_of

# Analysts' tools lag behind DuckDB's releases.
STORAGE_VERSION = "v1.2.0"

Days = defaultdict[str, days.Versions]


def unpublished_rows(home: Home, con: Connection, marts: Collection[Table]) -> dict[Table, str]:
    """For each mart, a query on the work file of the rows that the next publish would copy."""
    queries = {table: f"select * from work.{table.qualified}" for table in marts}
    if growing := [table for table in marts if table.by_day]:
        before = _published_days(home)
        for table in growing:
            changed = days.differing(_day_versions(con, table), before[table.name])
            queries[table] += f" where {_on_days(table, changed)}"
    return queries


class Draft:
    """The next published file, with the work file attached."""

    def __init__(self, con: Connection) -> None:
        self.con = con

    def copy(self, table: Table) -> None:
        """Replace a mart by the work file's. Of a growing one, only the days that differ."""
        name = f"marts.{identifier(table.name)}"
        if table.file:
            self.con.execute(f"create or replace table {name} as from work.{name}")
        elif table.by_day:
            _copy_days(self.con, table)
        else:
            tables.create(self.con, table)
            self.con.execute(f"insert into {name} by name from work.{name}")
        tables.describe(self.con, table)
        self.con.execute("delete from meta.code where mart = ?", [table.name])
        self.con.execute(
            "insert into meta.code select ?, code from work.control.versions where name = ?",
            [table.name, table.qualified],
        )

    def copy_rows(self, table: Table, task: str) -> None:
        """Replace a task's rows in a shared mart."""
        self.keep_others(table, task)
        name = table.qualified
        self.con.execute(f"insert into {name} by name from work.{name} where task = ?", [task])

    def keep_others(self, table: Table, task: str) -> None:
        """Delete a task's rows from a shared mart, and move the others' to today's columns."""
        name = table.qualified
        declared = tables.select_declared(table, self.con.sql(f"from {name}").columns)
        query = f"select {declared} from {name} where task != {literal(task)}"
        self.write(table, self.con.sql(query).to_arrow_table())

    def write(self, table: Table, rows: Any) -> None:
        if table.file:
            self.con.execute(f"drop table if exists marts.{identifier(table.name)}")
            return
        tables.write(self.con, table.qualified, rows)
        tables.describe(self.con, table)
        self.con.execute("delete from meta.days where mart = ?", [table.name])


@contextmanager
def publishing(home: Home, project: Project) -> Iterator[Draft]:
    """Yield a copy of what is published, which replaces it if the block succeeds."""
    is_sound = integrity.is_sound(home, home.published_file)
    with _replacing(home, home.published_file, start_from_it=is_sound) as con:
        con.execute(f"attach {literal(home.work_file)} as work (read_only)")
        con.execute("begin; create schema if not exists meta")
        con.execute("create table if not exists meta.days (mart text, day date, version text)")
        con.execute("create table if not exists meta.code (mart text, code text)")
        draft, present = Draft(con), existing(con)
        for table in declarations.marts():
            if table.qualified not in present:
                draft.write(table, [])
        removed = [n for n in present - project.tables.keys() if n.startswith("marts.")]
        for name in () if project.fault else removed:
            con.execute(f"drop table marts.{identifier(name.removeprefix('marts.'))}")
        yield draft
        live.add_view(home, con)
        con.execute("commit")
    integrity.trust(home, home.published_file)
    live.refresh(home)


def publish_board(home: Home, task: str, scores_id: str, marts: Mapping[str, Any]) -> None:
    """Publish a few small marts that stand in for those of one nightly build."""
    with _replacing(home, home.board_file, start_from_it=False) as con:
        for name, rows in marts.items():
            tables.write(con, name, rows)
            tables.describe(con, declarations.tables()[name])
        con.execute("create schema meta")
        con.execute(
            "create table meta.follows as select ? as task, ? as scores_id", [task, scores_id]
        )
    live.refresh(home)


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


def _copy_days(con: Connection, table: Table) -> None:
    query = "select day, version from meta.days where mart = ?"
    before = dict(con.execute(query, [table.name]).fetchall())
    wanted = _day_versions(con, table)
    changed = days.differing(wanted, before)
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


def _day_versions(con: Connection, table: Table) -> days.Versions:
    """A day is also checked and published again after a change of its code or its contracts."""
    code = scalar(con, "select code from work.control.versions where name = ?", table.qualified)
    prefix = code_version.digest(code or "", declarations.shape(table), rules_of(table))
    query = "select day, ? || version from work.control.built_days where name = ?"
    return dict(con.execute(query, [prefix, table.qualified]).fetchall())


def _on_days(table: Table, these: Collection[date]) -> str:
    assert table.by_day
    listed = ", ".join(literal(day) for day in sorted(these))
    column = table.by_day.column
    # A row with no day belongs to no version. It is always selected, so that the contracts see it.
    return f"({column}::date in (select unnest([{listed}]::date[])) or {column} is null)"


def _published_days(home: Home) -> Days:
    """The version of each day, by mart."""
    found: Days = defaultdict(dict)
    if integrity.is_sound(home, home.published_file):
        with connect() as con:
            con.execute(f"attach {literal(home.published_file)} as published (read_only)")
            for mart, day, version in con.execute("from published.meta.days").fetchall():
                found[mart][day] = version
    return found
