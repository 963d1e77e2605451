"""Reads weather files: METARs in any service's format, or a decoded hourly table."""

import bz2
import gzip
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from offblock.base.errors import OffblockError
from offblock.ingest.parsing import metar_text, metars, rows, tabular
from offblock.ingest.sources.weather_files import hourly as hourly_weather
from offblock.warehouse.batches import RawWriter

MAX_TEXT_CHARACTERS = 256 * 2**20
ALIASES = {**hourly_weather.ALIASES, **metars.ALIASES}


def read(out: RawWriter, path: Path, options: Mapping[str, str]) -> None:
    is_text = path.suffix.lower() not in (".parquet", ".zip")
    start = _text(path, 2**16).lstrip() if is_text else ""
    if start.startswith(("[", "{")) or '"rawOb":' in start:
        rows.write(out, "metars", metars.from_json(path.name, _whole(path)))
    elif start.startswith("<"):
        rows.write(out, "metars", metars.from_xml(path.name, _whole(path).lstrip()))
    elif _is_plain(start):
        lines = _whole(path).splitlines()
        rows.write(out, "metars", list(metars.from_lines(path.name, lines)))
    else:
        for table in tabular.tables(out, path, ALIASES, "weather"):
            if "report" not in table.columns and table.columns & {"hour_at", "temperature_f"}:
                hourly_weather.read(out, table)
            else:
                rows.write(out, "metars", metars.from_table(table))
                table.write(out, "metars", "select null as problem, null as row_text limit 0")


def _is_plain(start: str) -> bool:
    """Whether it holds reports, with no line above the first that names a time and a report."""
    if not (first := metar_text.HEADING.search(start.upper())):
        return False
    for line in start[: first.start()].lower().split("\n")[:-1]:
        titles = {re.sub(r"[^a-z]", "", cell) for cell in re.split(r"[,;\t|]", line)}
        named = [
            any(re.sub(r"[^a-z]", "", alias.lower()) in titles for alias in aliases)
            for aliases in metars.ALIASES.values()
        ]
        if sum(named) >= 2:
            return False
    return True


def _whole(path: Path) -> str:
    text = _text(path, MAX_TEXT_CHARACTERS + 1)
    if len(text) > MAX_TEXT_CHARACTERS:
        raise OffblockError(f"{path.name} is past the limit of 256 MiB of reports. Split it.")
    return text


def _text(path: Path, characters: int) -> str:
    opener: Any = {".gz": gzip.open, ".bz2": bz2.open}.get(path.suffix.lower(), open)
    with opener(path, "rt", encoding="utf-8-sig", errors="replace") as stream:
        return str(stream.read(characters))
