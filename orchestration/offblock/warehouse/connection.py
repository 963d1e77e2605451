"""DuckDB connections that never download an extension and always speak UTC."""

from pathlib import Path
from typing import Any

import duckdb

Connection = duckdb.DuckDBPyConnection


def connect(path: Path | None = None, **config: str) -> Connection:
    """A connection to `path`, or to a private in-memory database."""
    con = duckdb.connect(
        str(path or ":memory:"), config={"autoinstall_known_extensions": False, **config}
    )
    con.execute("set global timezone = 'UTC'; set enable_progress_bar = false")
    return con


def literal(value: object) -> str:
    """`value` as SQL text, for the places where DuckDB takes no parameter."""
    return "'" + str(value).replace("'", "''") + "'"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def scalar(con: Connection, query: str, *parameters: object) -> Any:
    # Not `fetchone`: an unfinished result would hold the connection.
    rows = con.execute(query, parameters).fetchall()
    return rows[0][0] if rows else None


def records(con: Connection, query: str, *parameters: object) -> list[dict[str, Any]]:
    result = con.execute(query, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def existing(con: Connection) -> set[str]:
    """The tables and views of the current database, as `schema.name`."""
    query = """select table_schema || '.' || table_name from information_schema.tables
        where table_catalog = current_database()"""
    return {name for (name,) in con.execute(query).fetchall()}


def exists(con: Connection, table: str) -> bool:
    return table in existing(con)
