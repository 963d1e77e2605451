"""Reads flight files: an airport's movements, or any of the BTS layouts."""

from collections.abc import Mapping
from pathlib import Path

from offblock.readers import bts, movements, tabular
from offblock.warehouse.batches import RawWriter


def read(out: RawWriter, path: Path, options: Mapping[str, str]) -> None:
    for table in tabular.tables(out, path, {**movements.ALIASES, **bts.ALIASES}, "flights"):
        if table.columns & {"direction", "other_airport", "scheduled_at"}:
            movements.read(out, table)
        else:
            bts.read(out, table, options)
