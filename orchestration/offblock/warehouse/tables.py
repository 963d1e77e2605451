"""Creates and fills tables from their declarations."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import pyarrow as pa

from offblock.warehouse import declarations
from offblock.warehouse.connection import Connection, identifier, literal
from offblock_expectations.declarations import Table


def select_declared(table: Table, present: Iterable[str] = ()) -> str:
    """A select list of the declared columns and types, with null for those not `present`."""
    have = set(present)
    return ", ".join(
        f"{identifier(c.name) if c.name in have else 'null'}::{c.data_type} as {identifier(c.name)}"
        for c in table.columns
    )


def create(con: Connection, table: Table) -> None:
    """Replace the table by an empty one."""
    con.execute(
        f"""create schema if not exists {table.schema};
        create or replace table {table.qualified} as select {select_declared(table)} limit 0"""
    )


def describe(con: Connection, table: Table) -> None:
    """Set the descriptions as comments, on the columns that the table has."""
    name = f"{table.schema}.{identifier(table.name)}"
    present = con.sql(f"from {name}").columns
    statements = [f"comment on table {name} is {literal(table.description)}"] + [
        f"comment on column {name}.{identifier(c.name)} is {literal(c.description)}"
        for c in table.columns
        if c.name in present
    ]
    con.execute(";".join(statements))


def append(con: Connection, name: str, rows: Any) -> None:
    """Insert a DataFrame, Arrow table or list of dicts, matching columns by name."""
    if len(rows):
        con.register("new_rows", pa.Table.from_pylist(rows) if isinstance(rows, list) else rows)
        con.execute(f"insert into {name} by name from new_rows")
        con.unregister("new_rows")


def write(con: Connection, name: str, rows: Any) -> None:
    """Make `rows` the content of the declared table `schema.name`."""
    create(con, declarations.tables()[name])
    append(con, name, rows)


def write_shared(con: Connection, name: str, task: str, rows: Sequence[Mapping[str, Any]]) -> None:
    """Replace one task's rows in a mart that all tasks share."""
    con.execute(f"delete from {name} where task = ?", [task])
    append(con, name, [{**row, "task": task} for row in rows])
