"""Finds the rows of a load that share a key but differ, and keeps one row for each key."""

from collections.abc import Sequence
from typing import NamedTuple

from offblock.ingest.parsing.tabular import Tabular
from offblock.warehouse import declarations
from offblock.warehouse.batches import NOTE_SEPARATOR, RawWriter
from offblock.warehouse.connection import identifier, literal, scalar

# A file is refused if this share of its rows, and this many, would be displaced.
MANY_SHARE, MANY_ROWS = 0.05, 2
SURVEYED_ROWS = 100_000
TWIN_NOTE = "it has no number, and the schedule of another flight"
NOT_SHOWN = ("has_", "stated_", "is_simulated")
NOT_CONTENT = ("problem", "note", "row_text", "batch_id", "loaded_at", "twin_number")


class Key(NamedTuple):
    subject: str
    """What one row is about, for messages."""
    cells: Sequence[str]
    """SQL over the raw table."""
    columns: Sequence[str]
    """Those of the file's columns, by our names, that the cells are read from."""
    first: str
    """SQL that orders the rows of one key. All but the first are set aside, or else noted."""
    stays: str = "false"
    """SQL for whether such a row stays, with a note."""
    has_twins: bool = False
    """Whether a row that stays is a subject of its own, which its `twin_number` tells apart."""


def settle(out: RawWriter, table: Tabular, name: str, key: Key) -> None:
    """Set aside or note the colliding rows, and object to the file if there are many.

    It compares all that the load has put into the raw table `name`, of which `table` came last.
    """
    parts = [part for part in out.parts if part.table == name and part.rows]
    if not parts:
        return
    keyed = f"hash({', '.join(key.cells)})"
    declared = declarations.tables()[f"raw.{name}"].column_names
    content = [column for column in declared if column not in NOT_CONTENT]
    hashed = f"hash({', '.join(content)})"
    usable = f"from {out.rows_of(*parts)} where problem is null"
    out.con.execute(
        f"""create or replace table shared_keys as
        select {keyed} as key_hash {usable} group by all having count(*) > 1"""
    )
    if not scalar(out.con, "select count(*) from shared_keys"):
        return
    out.con.execute(
        f"""create or replace table places as
        select content_hash, any_value(place) as place, count_if(not is_twin) as lost from (
            select {hashed} as content_hash, {key.has_twins} and {key.stays} as is_twin,
                dense_rank() over (partition by {keyed} order by {key.first}, {hashed}) as place
            {usable} and {keyed} in (from shared_keys))
        where place > 1 group by content_hash"""
    )
    if (displaced := scalar(out.con, "select sum(lost) from places")) is None:
        return
    if displaced >= max(MANY_ROWS, MANY_SHARE * sum(part.rows for part in parts)):
        out.objections.append(_objection(table, key, displaced))
    told = (column for column in content if not column.startswith(NOT_SHOWN))
    shown = ", ".join(f"{literal(column + '=')} || {column}" for column in told)
    differs = literal(f"another row describes the same {key.subject} differently")
    changes = {
        "problem": f"if(place is null or {key.stays}, problem, {differs})",
        "row_text": f"if(place is null, row_text, concat_ws(', ', {shown}))",
    }
    if "note" in declared:
        note = literal(TWIN_NOTE) if key.has_twins else differs
        is_noted = f"place is null or contains(coalesce(note, ''), {note})"
        changes["note"] = f"if({is_noted}, note, concat_ws('{NOTE_SEPARATOR}', note, {note}))"
    if key.has_twins:
        changes["twin_number"] = "coalesce(place, twin_number)"
    replaced = ", ".join(f"{cell} as {column}" for column, cell in changes.items())
    for part in parts:
        rows = f"""from (select *, if(problem is null, {hashed}, null) as content_hash
            from {out.rows_of(part)}) left join places using (content_hash)"""
        if len(parts) == 1 or scalar(out.con, f"select count(place) {rows}"):
            out.rewrite(part, f"select * replace ({replaced}) {rows}")


def _objection(table: Tabular, key: Key, displaced: int) -> str:
    start = (
        f"{table.name} has {displaced:,} rows that describe the same {key.subject} as another "
        "row, but differently."
    )
    if not (title := _telling_title(table, key)):
        return f"{start} Export one row for each {key.subject}."
    return (
        f"{start} The column {title!r} tells them apart. Export one row for each {key.subject}, "
        f"or say what that column means with --map."
    )


def _telling_title(table: Tabular, key: Key) -> str | None:
    """The column that separates the most rows of one key.

    Of equals, one that we do not read comes first, then one with few values: a category is more
    likely the cause than a measure or a running number.
    """
    own = {table.positions[name] for name in key.columns if name in table.positions}
    others = [index for index in range(len(table.header)) if index not in own]
    if not own or not others:
        return None
    keyed = f"hash({', '.join(f'c{index}' for index in own)})"
    table.con.execute(
        f"""create or replace table surveyed as
        select *, {keyed} as key_hash from {table.relation}
        qualify count(*) over (partition by key_hash) > 1
        order by key_hash limit {SURVEYED_ROWS}"""
    )

    def merit(index: int) -> tuple[int, bool, int]:
        cell = identifier(f"c{index}")
        query = f"select count(distinct (key_hash, {cell})), count(distinct {cell}) from surveyed"
        ((groups, values),) = table.con.execute(query).fetchall()
        return groups, index not in table.positions.values(), -values

    return table.header[max(others, key=merit)].strip()[:60]
