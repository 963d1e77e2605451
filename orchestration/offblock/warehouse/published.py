"""Reads what is published. A reader keeps its version, however many are published meanwhile."""

from collections.abc import Sequence

import duckdb

from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.warehouse import declarations, tables
from offblock.warehouse.connection import Connection, connect, literal, scalar
from offblock_expectations.declarations import Table


def open_published(home: Home) -> Connection:
    """A read-only connection on which `marts.delay_board` is the latest rescored board."""
    if not home.published_file.exists():
        raise OffblockError(
            f"Nothing is published in {home.root} yet. Load some data and run `offblock build` "
            "or `offblock run`, or set OFFBLOCK_HOME to the home that you meant."
        )
    con = connect()
    try:
        # Attached, because a second `connect` to a path would reuse the file first opened there.
        con.execute(f"attach {literal(home.published_file)} as offblock (read_only)")
        con.execute("use offblock")
        path = "offblock.marts"
        if _attach_board(home, con):
            path = f"rescored.marts,{path}"
        con.execute(f"set search_path = '{path}'")
    except duckdb.Error as error:
        con.close()
        raise OffblockError(
            f"{home.published_file} cannot be read ({error}). `offblock run` rebuilds it."
        ) from None
    return con


def marts(con: Connection, wanted: Sequence[str] = ()) -> list[str]:
    """The names of the marts that a user asked for, or else of them all."""
    listed = (
        "select distinct table_name from duckdb_tables() where schema_name = 'marts' order by 1"
    )
    known = [name for (name,) in con.execute(listed).fetchall()]
    names = list(dict.fromkeys(name.removeprefix("marts.") for name in wanted or known))
    if unknown := [name for name in names if name not in known]:
        # An address in a mart's place may hold a password.
        shown = "of that name" if ":" in unknown[0] else repr(unknown[0])
        raise OffblockError(f"There is no mart {shown}. They are: {', '.join(known)}.")
    return names


def declared(con: Connection, mart: str) -> str:
    """A subquery of a mart with today's columns. What an older release did not publish is null."""
    table = declarations.mart(mart)
    if mart not in marts(con):
        return f"(select {tables.select_declared(table)} limit 0)"
    present = con.sql(f"from marts.{mart}").columns
    return f"(select {tables.select_declared(table, present)} from marts.{mart})"


def show_as_declared(con: Connection, wanted: Sequence[Table]) -> None:
    """Make the bare names of these marts give today's columns, until a run publishes those."""
    listed = "select table_name, column_count from duckdb_tables() where schema_name = 'marts'"
    widths = dict(con.execute(listed).fetchall())
    for table in wanted:
        if widths.get(table.name) != len(table.columns):
            con.execute(f"create or replace temp view {table.name} as {declared(con, table.name)}")


def _attach_board(home: Home, con: Connection) -> bool:
    """Attach the rescored board, if it follows the published nightly run and not an older one."""
    try:
        con.execute(f"attach {literal(home.board_file)} as rescored (read_only)")
        follows = "from rescored.meta.follows join offblock.marts.builds using (task, scores_id)"
        if scalar(con, f"select count(*) {follows}"):
            return True
    except duckdb.Error:
        pass  # There is no such board, or it is damaged: the nightly one stands.
    con.execute("detach database if exists rescored")
    return False
