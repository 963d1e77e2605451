"""Files that the user loads."""

import importlib
import lzma
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import duckdb

from offblock.base import code_version
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.ingest import layouts
from offblock.ingest.parsing import containers
from offblock.records import loads
from offblock.records.loads import Load
from offblock.warehouse.batches import REVISED, Batch, RawWriter, folder_of, parquet_list, parsed
from offblock.warehouse.connection import connect

READERS = {"flights": "flight_files", "weather": "weather_files", "bookings": "booking_files"}
DATA_SUFFIXES = {*containers.TEXT_SUFFIXES, *containers.WORKBOOK_SUFFIXES, *containers.COMPRESSIONS}
DATA_SUFFIXES |= {".zip", ".parquet", ".json", ".geojson", ".xml", ".sqlite", ".sqlite3", ".db"}
# NotImplementedError is zipfile's word for a compression method that it lacks.
DAMAGE = (
    duckdb.InvalidInputException,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    UnicodeError,
    EOFError,
    NotImplementedError,
)


@dataclass(frozen=True)
class Receipt:
    load: Load
    rows: int
    set_aside: Counter[str]
    notes: Counter[str]
    """How many of the usable rows had each repair, or each cell that could not be read."""
    is_new: bool = False
    is_restored: bool = False
    """Its stored copy was damaged, and has been mended."""
    remarks: list[str] = field(default_factory=list)
    """About how a new file was read."""


def batches(home: Home) -> list[Batch]:
    return [batch_of(load) for load in loads.active(home)]


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a library's complaint about a broken file into a message for the user."""
    try:
        yield
    except (*DAMAGE, OSError) as error:
        if getattr(error, "errno", None):
            raise  # The disk's fault, not the file's.
        cause = str(error).partition("\n")[0].replace(str(path), path.name) or repr(error)
        raise OffblockError(
            f"{path.name} is damaged or cut short ({cause}). Download or save it again."
        ) from None


def batch_of(load: Load, review: Callable[[RawWriter], None] = lambda out: None) -> Batch:
    """The batch that parses a load. `review` sees what a fresh parse has written, and may raise."""

    def parse(out: RawWriter) -> None:
        reader = importlib.import_module(f"offblock.ingest.sources.{READERS[load.kind]}.reader")
        with reading(load.file):
            reader.read(out, load.file, load.options)
        review(out)

    batch_id = f"load-{load.load_id:06d}-{code_version.digest(load.sha256, load.loaded_at)[:8]}"
    record = partial(loads.verify, load), load.file
    return Batch(
        batch_id, f"{load.kind} file", load.loaded_at, parse, False, load.is_simulated, *record
    )


def load(
    home: Home,
    kind: str,
    path: Path,
    *,
    is_simulated: bool = False,
    options: dict[str, str] | None = None,
    is_own: bool = True,
) -> Receipt:
    """Add one file to the records. An unusable file raises, and changes nothing.

    The layouts in the settings apply to the user's own files, and not to a download.
    """
    if (journal := path.with_name(f"{path.name}-wal")).exists() and journal.stat().st_size:
        raise OffblockError(
            f"{path.name} is still open, and its newest rows are in {journal.name}. "
            "Close the program that writes it, then load it again."
        )
    if is_own and not is_simulated:
        with reading(path):
            options = layouts.for_file(home, kind, path, options or {})
    remarks: list[str] = []

    def review(out: RawWriter) -> None:
        """Refuse a new file that is unusable. One in the records is read for whatever it gives."""
        if not any(part.rows for part in out.parts):
            reasons = describe(_total(part.set_aside for part in out.parts))
            out.objections.append(f"{path.name} has no usable rows. {reasons}".strip())
        if out.objections:
            raise OffblockError("\n".join(out.objections))
        remarks.extend(dict.fromkeys(out.remarks))

    sha256 = loads.sha256_of(path)
    restored = loads.restore(home, path, sha256)
    added, is_new = loads.add(
        home,
        kind,
        path,
        # Its checksum has just been taken.
        lambda candidate: parsed(home, replace(batch_of(candidate, review), verify=lambda: None)),
        is_simulated=is_simulated,
        options=options,
        sha256=sha256,
    )
    return replace(receipt(home, added, is_new), is_restored=added in restored, remarks=remarks)


def receipt(home: Home, of: Load, is_new: bool = False) -> Receipt:
    parts = parsed(home, batch_of(of))
    set_aside, notes = _total(p.set_aside for p in parts), _total(p.notes for p in parts)
    return Receipt(of, sum(part.rows for part in parts), set_aside, notes, is_new)


def set_aside_rows(home: Home, of: Load) -> list[tuple[str, str]]:
    """The reason for each row set aside, and the row. Then the rows that were kept with a note."""
    batch = batch_of(of)
    paths = [folder_of(home, batch) / part.file_name for part in parsed(home, batch)]
    if not paths:
        return []
    with connect() as con:
        rows = f"read_parquet({parquet_list(paths)}, union_by_name = true)"
        query = f"select problem, row_text from {rows} where problem != '{REVISED}'"
        if "note" in con.sql(f"from {rows}").columns:
            query += f""" union all select 'kept: ' || note, row_text from {rows}
                where problem is null and note is not null"""
        return con.execute(query).fetchall()


def expand(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the data files in the folders named, in order of name."""
    files = []
    for path in paths:
        if not path.exists():
            raise OffblockError(f"{path} does not exist.")
        inside = [p for p in _inside(path) if p.suffix.lower() in DATA_SUFFIXES]
        if path.is_dir() and not inside:
            raise OffblockError(f"{path} holds no data files ({', '.join(sorted(DATA_SUFFIXES))}).")
        files += inside or [path]
    return files


def passed_over(paths: Iterable[Path]) -> list[Path]:
    """The files in the folders named that `expand` leaves out, other than notes and hidden ones."""
    return [p for path in paths for p in _inside(path) if p.suffix.lower() not in DATA_SUFFIXES]


def _inside(folder: Path) -> list[Path]:
    found = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return [path for path in found if containers.may_be_data(path.relative_to(folder))]


def describe(set_aside: Counter[str]) -> str:
    return "; ".join(f"{count:,} with {why!r}" for why, count in set_aside.most_common())


def _total(counts: Iterable[dict[str, int]]) -> Counter[str]:
    return sum(map(Counter, counts), Counter[str]())
