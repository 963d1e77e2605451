"""Gives any DuckDB client the current board: a view in the published file, on a small Parquet file
that each publish and rescore replaces."""

import pyarrow.parquet as pq

from offblock.base import clock, store
from offblock.base.home import Home
from offblock.warehouse.batches import parquet_list
from offblock.warehouse.connection import Connection, literal, scalar
from offblock.warehouse.published import open_published

BOARD, VIEW = "marts.delay_board", "live.delay_board"


def add_view(home: Home, con: Connection) -> None:
    """`con` is to the next published file. The night's board then says how old it is."""
    try:
        pq.read_metadata(home.live_board_file)
    except (OSError, ValueError):
        _write(home, con)
    con.execute(
        f"""create schema if not exists live;
        create or replace view {VIEW} as from read_parquet({parquet_list([home.live_board_file])});
        comment on view {VIEW} is 'The board as last rescored. It needs no reconnecting.'"""
    )
    if as_of := scalar(con, f"select max(predicted_at) from {BOARD}"):
        words = (
            f"The board of the nightly run, as of {clock.iso(as_of)}. It is not rescored in this "
            f"file: {VIEW} is the current one."
        )
        con.execute(f"comment on table {BOARD} is {literal(words)}")


def refresh(home: Home) -> None:
    with open_published(home) as con:
        _write(home, con)


def _write(home: Home, con: Connection) -> None:
    with store.atomically(home.live_board_file) as scratch:
        con.execute(f"copy {BOARD} to {literal(scratch)} (format parquet)")
