"""Files that the user loads."""

import importlib
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import duckdb

from offblock.base import code_version
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.ingest.parsing.tabular import NOT_DATA
from offblock.records import loads
from offblock.records.loads import Load
from offblock.warehouse.batches import Batch, RawWriter, folder_of, parquet_list, parsed
from offblock.warehouse.connection import connect

READERS = {"flights": "flight_files", "weather": "weather_files", "bookings": "booking_files"}
DATA_SUFFIXES = {".csv", ".tsv", ".txt", ".gz", ".bz2", ".zip", ".parquet", ".json"}
DATA_SUFFIXES |= {".sqlite", ".sqlite3", ".db"}
# NotImplementedError is zipfile's word for a compression method that it lacks.
DAMAGE = (
    duckdb.InvalidInputException,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    NotImplementedError,
)


@dataclass(frozen=True)
class Receipt:
    load: Load
    rows: int
    set_aside: Counter[str]
    is_new: bool = False
    is_restored: bool = False
    """Its stored copy was damaged, and has been mended."""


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
        cause = str(error).splitlines()[0].replace(str(path), path.name)
        raise OffblockError(
            f"{path.name} is damaged or cut short ({cause}). Download or save it again."
        ) from None


def batch_of(load: Load) -> Batch:
    def parse(out: RawWriter) -> None:
        reader = importlib.import_module(f"offblock.ingest.sources.{READERS[load.kind]}.reader")
        with reading(load.file):
            reader.read(out, load.file, load.options)
        if not any(part.rows for part in out.parts):
            reasons = describe(_set_aside(part.set_aside for part in out.parts))
            raise OffblockError(f"{load.name} has no usable rows. {reasons}".strip())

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
) -> Receipt:
    """Add one file to the records. An unusable file raises, and changes nothing."""
    if (journal := path.with_name(f"{path.name}-wal")).exists() and journal.stat().st_size:
        raise OffblockError(
            f"{path.name} is still open, and its newest rows are in {journal.name}. "
            "Close the program that writes it, then load it again."
        )
    restored = loads.restore(home, path)
    added, is_new = loads.add(
        home,
        kind,
        path,
        lambda candidate: parsed(home, batch_of(candidate)),
        is_simulated=is_simulated,
        options=options,
    )
    return replace(receipt(home, added, is_new), is_restored=added in restored)


def receipt(home: Home, of: Load, is_new: bool = False) -> Receipt:
    parts = parsed(home, batch_of(of))
    set_aside = _set_aside(part.set_aside for part in parts)
    return Receipt(of, sum(part.rows for part in parts), set_aside, is_new)


def set_aside_rows(home: Home, of: Load) -> list[tuple[str, str]]:
    """The reason for each row set aside, and the row."""
    batch = batch_of(of)
    paths = [folder_of(home, batch) / part.file_name for part in parsed(home, batch)]
    with connect() as con:
        return con.execute(
            f"""select problem, row_text
            from read_parquet({parquet_list(paths)}, union_by_name = true)
            where problem is not null"""
        ).fetchall()


def expand(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the data files in the folders named, in order of name."""
    files = []
    for path in paths:
        if not path.exists():
            raise OffblockError(f"{path} does not exist.")
        inside = [
            p
            for p in sorted(path.rglob("*"))
            if p.is_file()
            and p.suffix.lower() in DATA_SUFFIXES
            and not p.name.lower().startswith(NOT_DATA)
        ]
        if path.is_dir() and not inside:
            raise OffblockError(f"{path} holds no data files ({', '.join(sorted(DATA_SUFFIXES))}).")
        files += inside or [path]
    return files


def describe(set_aside: Counter[str]) -> str:
    return "; ".join(f"{count:,} with {why!r}" for why, count in set_aside.most_common())


def _set_aside(counts: Iterable[dict[str, int]]) -> Counter[str]:
    return sum(map(Counter, counts), Counter[str]())
