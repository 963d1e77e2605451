"""Stores rows that were parsed in Python."""

from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from offblock.warehouse.batches import RawWriter

Row = dict[str, Any]
LONGEST_ROW_TEXT = 2000


def set_aside(problem: str, row: object) -> Row:
    text = str(row)[:LONGEST_ROW_TEXT].encode(errors="replace").decode()
    return {"problem": problem, "row_text": text}


def write(out: RawWriter, table: str, rows: Sequence[Row]) -> None:
    if rows:
        names = {name for row in rows for name in row}
        out.con.register("parsed", pa.table({n: [row.get(n) for row in rows] for n in names}))
        out.write(table, "from parsed")
