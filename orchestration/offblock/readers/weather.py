"""Reads weather files."""

from collections.abc import Mapping
from pathlib import Path

from offblock.readers import hourly_weather, tabular
from offblock.warehouse.batches import RawWriter


def read(out: RawWriter, path: Path, options: Mapping[str, str]) -> None:
    for table in tabular.tables(out, path, hourly_weather.ALIASES, "weather"):
        hourly_weather.read(out, table)
