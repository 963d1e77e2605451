"""The private work file. It starts again when it is damaged, or laid out for other code."""

import duckdb

from offblock.base import code_version, store
from offblock.base.home import Home
from offblock.warehouse import declarations, integrity, tables
from offblock.warehouse.connection import connect, scalar
from offblock_expectations.declarations import Table


def prepare(home: Home) -> None:
    """Leave a work file that this code can build on. The caller holds the writer lock."""
    if integrity.is_sound(home, home.work_file) and _layout_of(home) == _layout():
        return
    discard(home)
    home.warehouse.mkdir(parents=True, exist_ok=True)
    with connect(home.work_file) as con:
        con.execute("begin; create schema raw")
        for table in _written_by_python():
            tables.create(con, table)
        con.execute("insert into control.layout values (?)", [_layout()])
        con.execute("commit")
    integrity.trust(home, home.work_file)


def discard(home: Home) -> None:
    for path in home.work_file.parent.glob(f"{home.work_file.name}*"):
        store.remove(path)


def _written_by_python() -> list[Table]:
    declared = declarations.tables().values()
    return [t for t in declared if t.schema in ("control", "reference") or t.written_by]


def _layout() -> str:
    """DuckDB's version counts, since the features' keys come from its `hash`."""
    shapes = ((table.qualified, declarations.shape(table)) for table in _written_by_python())
    return code_version.digest(duckdb.__version__, *shapes)


def _layout_of(home: Home) -> str | None:
    try:
        with connect(home.work_file) as con:
            return str(scalar(con, "from control.layout"))
    except duckdb.Error as error:
        integrity.raise_unless_damage(home.work_file, error)
        return None
