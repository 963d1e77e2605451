"""Which features a change of code left alone, so that the models trained before it can still serve.

No hash of SQL can tell a tidied query from a changed one. So when a feature mart is rebuilt by
other code, its new rows are compared with the old. A column keeps its *meaning*, an id, only if
every value is the same. Otherwise its meaning is the hash of the new code.
"""

from collections.abc import Collection
from contextlib import suppress
from datetime import date

import duckdb

from offblock.base.home import Home
from offblock.base.store import Journal
from offblock.warehouse import integrity
from offblock.warehouse.connection import Connection, exists, identifier, literal, records, scalar
from offblock.warehouse.project import Project
from offblock_expectations.declarations import Table


def of_task(home: Home, project: Project, task: str) -> dict[str, str]:
    """The meaning of each of a task's features under the present code, by `mart.column`."""
    meanings: dict[str, str] = {}
    for table in project.feature_marts(task):
        code = project.nodes[table.qualified].code
        known = _recorded(home, table, code) or {}
        meanings |= {f"{table.name}.{name}": known.get(name, code) for name in table.model_inputs}
    return meanings


def set_aside(con: Connection, table: Table, code: str, stale: Collection[date]) -> None:
    """Keep the rows that `code` built, less the days whose data has changed too, if others remain.

    Rows set aside for a rebuild that then failed stay, since they are the last good ones.
    """
    if exists(con, f"previous.{table.name}"):
        return
    listed = ", ".join(map(literal, stale))
    steady = f"{table.by_day.column} not in ({listed})" if table.by_day and stale else "true"
    if not scalar(con, f"select count(*) from {table.qualified} where {steady}"):
        steady = "true"
    _keep(con, table, code, f"{table.qualified} where {steady}")


def set_aside_published(home: Home, con: Connection, table: Table, code: str) -> None:
    """For a work file that starts afresh, the published rows are the last that other code built."""
    if exists(con, f"previous.{table.name}") or not integrity.is_sound(home, home.published_file):
        return
    con.execute(f"attach {literal(home.published_file)} as published (read_only)")
    # A file with no such table says nothing about the code that built it.
    with suppress(duckdb.CatalogException):
        built_by = scalar(con, "select code from published.meta.code where mart = ?", table.name)
        if built_by not in (None, code):
            _keep(con, table, built_by, f"published.{table.qualified}")
    con.execute("detach published")


def _keep(con: Connection, table: Table, code: str, rows: str) -> None:
    con.execute(
        f"""create schema if not exists previous;
        create table previous.{identifier(table.name)} as
        select *, {literal(code)} as built_by_code from {rows}"""
    )


def compare(home: Home, con: Connection, table: Table, code: str) -> None:
    """Record the meanings under `code`, which has just rebuilt the table."""
    if not exists(con, f"previous.{table.name}"):
        return
    old, keys = f"previous.{identifier(table.name)}", table.named("key")
    shared = set(con.sql(f"from {old}").columns) & set(con.sql(f"from {table.qualified}").columns)
    old_code = scalar(con, f"select any_value(built_by_code) from {old}")
    if old_code and old_code != code and shared >= set(keys) and not _recorded(home, table, code):
        names = [name for name in table.model_inputs if name in shared]
        tests = (
            f"bool_and(a.{name} is not distinct from b.{name}) as {name}"
            for name in map(identifier, names)
        )
        pairs = f"{old} as a join {table.qualified} as b using ({', '.join(keys)})"
        (is_same,) = records(con, f"select {', '.join(['count(*)', *tests])} from {pairs}")
        before = _recorded(home, table, old_code) or {}
        kept = {name: before.get(name, old_code) for name in names if is_same[name]}
        _journal(home, table).append({"code": code, "meanings": kept})
    con.execute(f"drop table {old}")


def _recorded(home: Home, table: Table, code: str) -> dict[str, str] | None:
    entries = (entry for _, entry in _journal(home, table).newest_first())
    return next((entry["meanings"] for entry in entries if entry["code"] == code), None)


def _journal(home: Home, table: Table) -> Journal:
    return Journal(home.records / "meanings" / table.name)
