"""Reads weather files: METARs in any service's format, or a decoded hourly table."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from offblock.base.errors import OffblockError
from offblock.ingest.parsing import containers, metar_text, metars, rows, tabular, titles
from offblock.ingest.parsing.titles import Meaning
from offblock.ingest.sources.weather_files import hourly
from offblock.warehouse.batches import RawWriter

MAX_TEXT_CHARACTERS = 256 * 2**20
ALIASES = {**hourly.ALIASES, **metars.ALIASES}
# A measure's name says which unit it must be in.
MEANINGS = (
    Meaning("metar", "(metar|report|raw)(text|message)|message", is_needed=True),
    Meaning("observed_at", "(obs|observation)(date|datetime|utc)|zaman", is_needed=True),
    *map(Meaning, ("received_at", "station", "time_hour", *hourly.MEASURES)),
)


def read(out: RawWriter, path: Path, options: Mapping[str, str]) -> None:
    is_table = path.suffix.lower() in (".parquet", *containers.WORKBOOK_SUFFIXES)
    is_mapped = titles.prefixed(options, titles.MAP)
    if not (is_table or is_mapped) and (decode := _decoder(_start(path, options))):
        for name, text in _texts(path, options, out.remarks).items():
            rows.write(out, "metars", list(decode(name, text)))
        return
    for table in tabular.tables(out, path, ALIASES, "weather", meanings=MEANINGS, options=options):
        if "report" not in table.columns and table.columns & {"hour_at", "temperature_f"}:
            hourly.read(out, table, options)
        else:
            rows.write(out, "metars", metars.from_table(table, options.get("time_zone")))
            table.write_misfits(out, "metars")


def _decoder(start: str) -> Callable[[str, str], Iterable[rows.Row]] | None:
    """The function that reads a text which starts so. None for a table."""
    if start.startswith(("[", "{")) or '"rawOb":' in start:
        return metars.from_json
    if start.startswith("<"):
        return metars.from_xml
    return metars.from_plain if _is_plain(start) else None


def _is_plain(start: str) -> bool:
    """Whether it holds reports, with no line above the first that names a time and a report."""
    if not (first := metar_text.HEADING.search(start.upper())):
        return False
    vocabulary = titles.Vocabulary("weather", metars.ALIASES)
    above = start[: first.start()].split("\n")[:-1]
    return all(len(vocabulary.match(re.split(r"[,;\t|]", line))) < 2 for line in above)


def _start(path: Path, options: Mapping[str, str]) -> str:
    members = containers.members(path, options.get("encoding"), [])
    return next((chunk for member in members for chunk in member.chunks), "")[: 2**16].lstrip()


def _texts(path: Path, options: Mapping[str, str], remarks: list[str]) -> dict[str, str]:
    """The file's text, under the name that may give its month.

    In a zip, a member whose name has a month stands alone. The others run on as one text.
    """
    pieces, size = defaultdict[str, list[str]](list), 0
    for member in containers.members(path, options.get("encoding"), remarks):
        inner = member.name.removeprefix(f"{path.name}/")
        own = pieces[inner if metars.MONTH.search(inner) else path.name]
        for chunk in member.chunks:
            own.append(chunk)
            if (size := size + len(chunk)) > MAX_TEXT_CHARACTERS:
                raise OffblockError(
                    f"{path.name} is past the limit of 256 MiB of reports. Split it."
                )
        own.append("\n")
    return {name: "".join(own).lstrip() for name, own in pieces.items()}
