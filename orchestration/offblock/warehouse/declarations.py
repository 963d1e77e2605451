"""This project's table declarations, read from the dbt YAML."""

from functools import cache

import yaml

from offblock.base.code_version import DBT_PROJECT
from offblock_expectations.declarations import Table, read_tables


@cache
def tables() -> dict[str, Table]:
    """Every declared table, by `schema.name`."""
    return {table.qualified: table for table in read_tables(DBT_PROJECT / "models")}


@cache
def variables() -> dict[str, int]:
    """The windows that the SQL and Python share."""
    text = (DBT_PROJECT / "dbt_project.yml").read_text(encoding="utf-8")
    return dict(yaml.safe_load(text)["vars"])


def shape(table: Table) -> list[tuple[str, str]]:
    """What of a declaration decides how the table is stored."""
    return [(column.name, column.data_type) for column in table.columns]


def mart(name: str) -> Table:
    return tables()[f"marts.{name}"]


def marts(task: str | None = None) -> list[Table]:
    """The published tables: all, or those of one task. Task `shared` holds rows of every task."""
    return [t for t in tables().values() if t.schema == "marts" and task in (None, t.task)]


def raw_tables(task: str | None = None) -> list[Table]:
    return [t for t in tables().values() if t.schema == "raw" and task in (None, t.task)]
