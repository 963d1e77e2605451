"""Compares two builds of a mart, for the leak audit."""

from collections.abc import Mapping

from offblock.warehouse.connection import Connection, identifier, records
from offblock_expectations.declarations import Table
from offblock_expectations.findings import show_rows

SHOWN_ROWS = 3


def differences(con: Connection, table: Table, sides: Mapping[str, str]) -> list[str]:
    """How two relations, given by their titles, differ column by column."""
    (first, a), (second, b) = sides.items()
    keys = ", ".join(table.named("key"))
    pairs = f"""from (select *, true as is_there from {a}) as a
        full join (select *, true as is_there from {b}) as b using ({keys})"""
    names = [name for name in con.sql(f"from {b}").columns if name not in table.named("key")]
    differs = {"is_there": "a.is_there is distinct from b.is_there"} | {
        name: f"a.is_there and b.is_there and a.{own} is distinct from b.{own}"
        for name, own in zip(names, map(identifier, names), strict=True)
    }
    counters = (f"count_if({when}) as {identifier(name)}" for name, when in differs.items())
    found = []
    for name, count in records(con, f"select {', '.join(counters)} {pairs}")[0].items():
        if count:
            own = identifier(name)
            rows = records(
                con,
                f"""select {keys}, a.{own} as "in {first}", b.{own} as "from {second}"
                {pairs} where {differs[name]} order by all limit {SHOWN_ROWS}""",
            )
            what = "the set of rows" if name == "is_there" else f"column {name}"
            heading = f"{what} differs in {count:,} rows between {first} and {second}:"
            found.append(f"{heading}\n{show_rows(rows)}")
    return found
