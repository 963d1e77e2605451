"""Stores rows that were parsed in Python."""

from collections.abc import Sequence
from typing import Any

import duckdb
import pyarrow as pa

from offblock.warehouse.batches import RawWriter

Row = dict[str, Any]
LONGEST_ROW_TEXT = 2000


def set_aside(problem: str, row: object) -> Row:
    return {"problem": problem, "row_text": str(row)[:LONGEST_ROW_TEXT]}


def write(out: RawWriter, table: str, rows: Sequence[Row]) -> None:
    """Store rows in a raw table. One with a value that its column cannot hold is set aside."""
    _store(out, table, _store_what_fits(out, table, rows))


def _store_what_fits(out: RawWriter, table: str, rows: Sequence[Row]) -> list[Row]:
    """Store the rows that fit, and return the others, which it finds by bisection."""
    try:
        _store(out, table, rows)
    except (pa.ArrowInvalid, pa.ArrowTypeError, OverflowError, duckdb.ConversionException):
        if not (half := len(rows) // 2):
            return [set_aside("a value does not fit its column", rows[0])]
        return _store_what_fits(out, table, rows[:half]) + _store_what_fits(out, table, rows[half:])
    return []


def _store(out: RawWriter, table: str, rows: Sequence[Row]) -> None:
    if rows:
        names = {name for row in rows for name in row}
        columns = {name: [row.get(name) for row in rows] for name in names}
        try:
            parsed = pa.table(columns)
        except UnicodeEncodeError:
            parsed = pa.table({name: list(map(_clean, own)) for name, own in columns.items()})
        out.con.register("parsed", parsed)
        out.write(table, "from parsed")


def _clean(value: object) -> object:
    """Replace any lone surrogate, which JSON can spell and UTF-8 cannot hold."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else value
