"""Reads flight files: an airport's movements, or any of the BTS layouts."""

from collections.abc import Mapping
from pathlib import Path

from offblock.ingest.parsing import tabular
from offblock.ingest.sources.flight_files import bts, movements
from offblock.warehouse.batches import RawWriter


def read(out: RawWriter, path: Path, options: Mapping[str, str]) -> None:
    aliases = {**movements.ALIASES, **bts.ALIASES}
    for table in tabular.tables(out, path, aliases, "flights", bts.HEADERLESS):
        if table.columns & {"direction", "other_airport", "scheduled_at"}:
            movements.read(out, table, options)
        else:
            bts.read(out, table, options)
