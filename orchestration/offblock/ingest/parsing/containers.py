"""Gets the text out of a file: plain, compressed, in a zip, or on the sheets of a workbook."""

import bz2
import codecs
import csv
import gzip
import io
import itertools
import lzma
import zipfile
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, Any, NamedTuple

import chardet
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetVisibleEnum

from offblock.base.errors import OffblockError

MAX_EXPANDED_BYTES = 16 * 2**30
MAX_WORKBOOK_BYTES = 2**30
CHUNK_BYTES = 2**20
TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
COMPRESSIONS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
# Office's lock files, and the descriptions that BTS puts beside the data.
NOT_DATA = ("~", "readme", "license", "documentation", "term.")
UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
CODE_PAGES = ("cp1250", "cp1251", "cp1252", "cp1254")


class Member(NamedTuple):
    name: str
    chunks: Iterator[str]
    """Its text, in pieces of about a mebibyte, with every kind of line end as a line feed."""
    is_sheet: bool = False


def may_be_data(inner: PurePath) -> bool:
    """Whether a file within a folder or a zip is neither a note nor hidden.

    A hidden folder can hold old copies of the data, as Jupyter's `.ipynb_checkpoints` does.
    """
    is_hidden = any(part.startswith(".") and part != ".." for part in inner.parts)
    return not is_hidden and not inner.name.lower().startswith(NOT_DATA)


def members(path: Path, encoding: str | None, remarks: list[str]) -> Iterator[Member]:
    """Each text in a file. Read one before asking for the next."""
    if path.suffix.lower() != ".zip":
        with COMPRESSIONS.get(path.suffix.lower(), open)(path, "rb") as stream:
            yield from _texts(path.name, stream, encoding, remarks)
        return
    with zipfile.ZipFile(path) as archive:
        files = sorted(info.filename for info in archive.infolist() if not info.is_dir())
        listed = [name for name in files if may_be_data(PurePosixPath(name))]
        names = [n for n in listed if n.lower().endswith(TEXT_SUFFIXES + WORKBOOK_SUFFIXES)]
        if not names:
            raise OffblockError(f"{path.name} holds no CSV file or workbook.")
        if others := sorted(set(listed) - set(names)):
            more = f" and {len(others) - 1:,} more" if others[1:] else ""
            remarks.append(
                f"{path.name}: left out {others[0]!r}{more}, since only text files and workbooks "
                "are read from a zip. Unpack it to load other data."
            )
        if any(info.flag_bits & 1 for info in archive.infolist()):
            raise OffblockError(f"{path.name} has a password. Unpack it, and load what it holds.")
        _limit(path.name, sum(archive.getinfo(name).file_size for name in names))
        for name in names:
            with archive.open(name) as stream:
                yield from _texts(f"{path.name}/{name}", stream, encoding, remarks)


def _texts(
    name: str, stream: IO[bytes], encoding: str | None, remarks: list[str]
) -> Iterator[Member]:
    if name.lower().endswith(WORKBOOK_SUFFIXES):
        yield from _sheets(name, stream, remarks)
    else:
        yield Member(name, _decoded(name, stream, encoding, remarks))


def _limit(name: str, size: int) -> None:
    if size > MAX_EXPANDED_BYTES:
        raise OffblockError(f"{name} expands past the limit of 16 GiB. Split it.")


def _decoded(
    name: str, stream: IO[bytes], encoding: str | None, remarks: list[str]
) -> Iterator[str]:
    """Decode a stream in chunks.

    ASCII reads the same in every code page, so the encoding is judged from the first chunk that has
    anything else.
    """
    line_ends, decoder, size = io.IncrementalNewlineDecoder(None, translate=True), None, 0
    while chunk := stream.read(CHUNK_BYTES):
        _limit(name, size := size + len(chunk))
        if not decoder and (encoding or not _is_ascii(chunk)):
            chosen = encoding or _encoding_of(name, chunk, remarks)
            decoder = codecs.getincrementaldecoder(chosen)(errors="replace")
        text = decoder.decode(chunk).removeprefix("\ufeff") if decoder else chunk.decode()
        if "\0" in text:
            raise OffblockError(
                f"{name} holds bytes that are not text. If it is text, name its encoding, as in "
                "--encoding utf-16."
            )
        yield line_ends.decode(text)


def _is_ascii(data: bytes) -> bool:
    return data.isascii() and b"\0" not in data


def _encoding_of(name: str, chunk: bytes, remarks: list[str]) -> str:
    sample = b"\n".join(line for line in chunk.split(b"\n") if not _is_ascii(line))
    found = chardet.detect(sample, include_encodings=UNICODE + CODE_PAGES)["encoding"] or "utf-8"
    if not found.lower().startswith("utf"):
        remarks.append(
            f"{name} is not Unicode, and was read as {found}. If that is wrong, retract the load "
            "and add an option such as --encoding cp1254."
        )
    return found


def _sheets(name: str, stream: IO[bytes], remarks: list[str]) -> Iterator[Member]:
    content = io.BytesIO(stream.read(MAX_WORKBOOK_BYTES + 1))
    size = content.getbuffer().nbytes
    if zipfile.is_zipfile(content):
        size = sum(info.file_size for info in zipfile.ZipFile(content).infolist())
    if size > MAX_WORKBOOK_BYTES:
        raise OffblockError(f"{name} expands past the limit of 1 GiB. Save its sheets as CSV.")
    content.seek(0)
    try:
        with CalamineWorkbook.from_filelike(content) as book:
            for listed in book.sheets_metadata:
                if listed.visible != SheetVisibleEnum.Visible:
                    remarks.append(f"{name}: the hidden sheet {listed.name!r} was left out.")
                    continue
                sheet = book.get_sheet_by_name(listed.name, load_merged_cells=False)
                if sheet.height:
                    rows = sheet.iter_rows(preserve_errors=True)
                    yield Member(f"{name}[{listed.name}]", _as_csv(name, rows), is_sheet=True)
    except CalamineError as error:
        raise OffblockError(
            f"{name} cannot be read as a workbook ({error}). Save it again, or as CSV."
        ) from None


def _as_csv(name: str, rows: Iterator[list[Any]]) -> Iterator[str]:
    text, size = io.StringIO(), 0
    writer = csv.writer(text, lineterminator="\n")
    for row in itertools.chain(rows, [None]):
        if row is not None:
            writer.writerow(map(_cell, row))
        if row is None or text.tell() > CHUNK_BYTES // 2:
            _limit(name, size := size + text.tell())
            yield text.getvalue()
            text.seek(0)
            text.truncate()


def _cell(value: object) -> str:
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, timedelta):
        return "{:02d}:{:02d}".format(*divmod(round(value.total_seconds() / 60), 60))
    if isinstance(value, float):
        return f"{value:.15g}"
    return str(value).replace("\r", "")
