"""This project's table declarations, read from the dbt YAML."""

from functools import cache

from offblock.base.code_version import DBT_PROJECT
from offblock_expectations.declarations import Table, read_tables


@cache
def tables() -> dict[str, Table]:
    """Every declared table, by `schema.name`."""
    return {table.qualified: table for table in read_tables(DBT_PROJECT / "models")}


def mart(name: str) -> Table:
    return tables()[f"marts.{name}"]


def marts(task: str | None = None) -> list[Table]:
    """The published tables: all, or those of one task. Task `shared` holds rows of every task."""
    return [t for t in tables().values() if t.schema == "marts" and task in (None, t.task)]


def raw_tables() -> list[Table]:
    return [t for t in tables().values() if t.schema == "raw"]
