"""Opens a file as a table of text, whatever it was saved as, with our names for its columns."""

import bz2
import csv
import gzip
import io
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

import pyarrow as pa

from offblock.base.errors import OffblockError
from offblock.warehouse.batches import RawWriter, parquet_list
from offblock.warehouse.connection import Connection, identifier, literal, scalar

MAX_EXPANDED_BYTES = 16 * 2**30
MAX_LINE_BYTES = 2**20
HEADER_SEARCH_LINES = 50
SEPARATORS = ",;\t|"
TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
# BTS puts a description of the columns beside the data.
NOT_DATA = (".", "~", "readme", "license", "documentation", "term.")
MISSING = """('', 'NA', 'na', '<NA>', 'N/A', 'n/a', '#N/A', 'NaN', 'nan', 'NaT', 'NULL', 'null',
    'None', 'none', '\\N')"""

Aliases = Mapping[str, Sequence[str]]
Headerless = Mapping[str, Sequence[str]]
"""The columns of layouts that have no header, by a pattern that their first line matches."""


@dataclass(frozen=True)
class Tabular:
    """The view `source`: one trimmed text column for each of our names that the file has.

    The view `untrimmed` has the same rows and columns, for a reader of very large files.
    """

    con: Connection
    name: str
    columns: frozenset[str]
    header: tuple[str, ...]

    def text(self, column: str) -> str:
        """SQL for a column's text, null if it is blank or absent. `NA` stays `NA`."""
        return f"nullif({identifier(column)}, '')" if column in self.columns else "null::varchar"

    def value(self, column: str) -> str:
        """As `text`, but the usual spellings of "missing" are null too."""
        return f"if({self.text(column)} in {MISSING}, null, {self.text(column)})"

    def row_text(self) -> str:
        """SQL that shows a row to the user."""
        pairs = (f"{literal(c + '=')} || {self.text(c)}" for c in sorted(self.columns))
        return f"concat_ws(', ', {', '.join(pairs)})"

    def require(self, what: str, is_present: object, example: str) -> None:
        if not is_present:
            raise OffblockError(
                f"{self.name} has no {what}. Add a column such as {example}. "
                f"Its columns are: {', '.join(self.header[:30])}."
            )

    def write(self, out: RawWriter, table: str, query: str) -> None:
        """Store the rows of a query over `source`, which gives `problem` and `row_text`.

        The lines that could not be split into columns are set aside too.
        """
        shown = "if(problem is null, null, row_text) as row_text"
        out.write(table, f"select * replace ({shown}) from ({query})")
        if rejects := self.take_rejects():
            out.con.register("misfits", pa.table({"row_text": rejects}))
            out.write(table, "select 'the line does not fit the header' as problem, * from misfits")

    def take_rejects(self) -> list[str]:
        """The lines read so far that could not be split into the header's columns."""
        has_rejects = "select count(*) from duckdb_tables() where table_name = 'reject_errors'"
        if not scalar(self.con, has_rejects):
            return []
        query = "select any_value(csv_line) from reject_errors group by line order by line"
        lines = [line.strip("\n") for (line,) in self.con.execute(query).fetchall()]
        self.con.execute("delete from reject_errors")
        if swallowed := next((line for line in lines if "\n" in line), None):
            raise OffblockError(
                f"{self.name} has a quotation mark that is never closed, which hides the rows "
                f"below it. Remove it from the line {swallowed.splitlines()[0][:120]!r}."
            )
        return [line for line in lines if line.strip(f'{SEPARATORS}" ')]


class Desk(NamedTuple):
    """Where to open a table that is only read, and not loaded."""

    con: Connection
    scratch: Path


def tables(
    out: RawWriter | Desk,
    path: Path,
    aliases: Aliases,
    what: str,
    headerless: Headerless | None = None,
) -> Iterator[Tabular]:
    """Each table in a CSV, Parquet, gzip, bzip2 or zip file. `what` names the expected content."""
    if path.suffix.lower() == ".parquet":
        relation = f"read_parquet({parquet_list([path])})"
        titles = out.con.sql(f"from {relation}").columns
        yield _view(out.con, path.name, relation, titles, titles, aliases)
        return
    for name, opener in _members(path):
        body = out.scratch / "body.csv"
        # Bytes that are not text become U+FFFD, and every kind of line end becomes one.
        with io.TextIOWrapper(opener(), encoding="utf-8-sig", errors="replace") as stream:
            chunks = _chunks(name, stream)
            separator, header, rest = _header(name, next(chunks, ""), aliases, what, headerless)
            with body.open("w", encoding="utf-8", newline="") as target:
                target.write(rest)
                target.writelines(chunks)
        fields = [f"c{index}" for index in range(len(header))]
        relation = f"""read_csv({parquet_list([body])}, auto_detect = false, header = false,
            delim = {literal(separator)}, quote = '"', escape = '"', store_rejects = true,
            columns = {{{", ".join(f"{field}: 'varchar'" for field in fields)}}})"""
        yield _view(out.con, name, relation, header, fields, aliases)


def _members(path: Path) -> Iterator[tuple[str, Callable[[], Any]]]:
    suffix = path.suffix.lower()
    if suffix in (".xls", ".xlsx", ".ods"):
        raise OffblockError(f"{path.name} is a workbook. Save its sheet as CSV and load that.")
    if suffix != ".zip":
        opener: Any = {".gz": gzip.open, ".bz2": bz2.open}.get(suffix, open)
        yield path.name, partial(opener, path, "rb")
        return
    with zipfile.ZipFile(path) as archive:
        texts = [
            name
            for name in sorted(archive.namelist())
            if name.lower().endswith(TEXT_SUFFIXES)
            and not PurePosixPath(name).name.lower().startswith(NOT_DATA)
        ]
        if not texts:
            raise OffblockError(f"{path.name} holds no CSV file.")
        if any(info.flag_bits & 1 for info in archive.infolist()):
            raise OffblockError(f"{path.name} has a password. Unpack it, and load what it holds.")
        for member in texts:
            yield f"{path.name}/{member}", partial(archive.open, member)


def _chunks(name: str, stream: IO[str]) -> Iterator[str]:
    size = 0
    while chunk := stream.read(MAX_LINE_BYTES):
        size += len(chunk)
        if "\0" in chunk:
            raise OffblockError(f"{name} is not UTF-8 text. Save it as 'CSV UTF-8'.")
        if len(chunk) == MAX_LINE_BYTES and "\n" not in chunk:
            raise OffblockError(f"{name} has a line over the limit of 1 MiB. Is it a table?")
        if size > MAX_EXPANDED_BYTES:
            raise OffblockError(f"{name} expands past the limit of 16 GiB. Split it.")
        yield chunk


def _header(
    name: str, start: str, aliases: Aliases, what: str, headerless: Headerless | None
) -> tuple[str, Sequence[str], str]:
    """The separator, the titles and the text below them.

    The header is the line that names the most columns we know. A title may stand above it.
    """
    if not start.strip():
        raise OffblockError(f"{name} is empty.")
    lines = start.lstrip("\n").split("\n", HEADER_SEARCH_LINES)
    splits = [
        (number, separator, next(csv.reader([line[: 2**16]], delimiter=separator), []))
        for number, line in enumerate(lines[:HEADER_SEARCH_LINES])
        for separator in SEPARATORS
    ]
    number, separator, titles = max(splits, key=lambda split: len(_match(split[2], aliases)))
    if len(_match(titles, aliases)) >= 2:
        while not titles[-1].strip():
            titles.pop()
        return separator, titles, "\n".join(lines[number + 1 :])
    for _, separator, cells in splits:
        for pattern, columns in (headerless or {}).items():
            if len(cells) == len(columns) and re.match(pattern, ",".join(map(str.strip, cells))):
                return separator, columns, start
    raise OffblockError(
        f"{name} has no header that names the columns of {what}. "
        f"It begins: {lines[0][:120].strip()!r}"
    )


def _view(
    con: Connection,
    name: str,
    relation: str,
    header: Sequence[str],
    fields: Sequence[str],
    aliases: Aliases,
) -> Tabular:
    found = {ours: identifier(fields[index]) for ours, index in _match(header, aliases).items()}
    if found:
        cells = ", ".join(f"{field}::varchar as {identifier(o)}" for o, field in found.items())
        names = [identifier(ours) for ours in found]
        # The first test settles nearly every row, at a fraction of the cost of the second.
        is_plain = f"{names[0]} >= '!' and {names[0]} < '~'"
        is_filled = f"{is_plain} or trim(concat({', '.join(names)})) != ''"
        con.execute(
            f"""create or replace view untrimmed as
                from (select {cells} from {relation}) where {is_filled};
            create or replace view source as select trim(columns(*)) from untrimmed"""
        )
    return Tabular(con, name, frozenset(found), tuple(header))


def _match(header: Sequence[str], aliases: Aliases) -> dict[str, int]:
    """Our name for each known column, and its position. An earlier alias beats a later one."""
    positions = {_bare(title): index for index, title in reversed(list(enumerate(header)))}
    return {
        ours: positions[present[0]]
        for ours, names in aliases.items()
        if (present := [_bare(name) for name in names if _bare(name) in positions])
    }


def _bare(title: str) -> str:
    return re.sub(r"\((min|mins|minutes|hhmm|miles)\)|[^a-z0-9]", "", title.lower())
