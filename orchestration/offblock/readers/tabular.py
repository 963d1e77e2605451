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
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Any

from offblock.errors import OffblockError
from offblock.warehouse.batches import RawWriter, parquet_list
from offblock.warehouse.connection import Connection, identifier, literal, scalar

MAX_EXPANDED_BYTES = 16 * 2**30
MAX_LINE_BYTES = 2**20
HEADER_SEARCH_LINES = 50
SEPARATORS = ",;\t|"
TEXT_SUFFIXES = (".csv", ".tsv", ".txt")
MISSING = "('', 'NA', 'N/A', '#N/A', 'NaN', 'nan', 'NULL', 'null', 'None', '\\N')"

Aliases = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Tabular:
    """The view `source`: one trimmed text column for each of our names that the file has."""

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
        has_rejects = "select count(*) from duckdb_tables() where table_name = 'reject_errors'"
        if scalar(self.con, has_rejects) and scalar(self.con, "select count(*) from reject_errors"):
            out.write(
                table,
                """select 'the line does not fit the header' as problem,
                    any_value(csv_line) as row_text
                from reject_errors group by line""",
            )
            self.con.execute("delete from reject_errors")


def tables(out: RawWriter, path: Path, aliases: Aliases, what: str) -> Iterator[Tabular]:
    """Each table in a CSV, Parquet, gzip, bzip2 or zip file. `what` names the expected content."""
    if path.suffix.lower() == ".parquet":
        relation = f"read_parquet({parquet_list([path])})"
        header = out.con.sql(f"from {relation}").columns
        yield _view(out.con, path.name, relation, header, header, aliases)
        return
    for name, opener in _members(path):
        plain = out.scratch / "plain.csv"
        _expand(name, opener, plain)
        yield _csv(out.con, name, plain, aliases, what)


def _members(path: Path) -> Iterator[tuple[str, Callable[[], Any]]]:
    suffix = path.suffix.lower()
    if suffix in (".xls", ".xlsx", ".ods"):
        raise OffblockError(f"{path.name} is a workbook. Save its sheet as CSV and load that.")
    if suffix != ".zip":
        opener: Any = {".gz": gzip.open, ".bz2": bz2.open}.get(suffix, open)
        yield path.name, partial(opener, path, "rb")
        return
    with zipfile.ZipFile(path) as archive:
        inside = [PurePosixPath(name) for name in sorted(archive.namelist())]
        inside = [p for p in inside if not p.name.lower().startswith((".", "readme"))]
        if not (texts := [p for p in inside if p.suffix.lower() in TEXT_SUFFIXES]):
            raise OffblockError(f"{path.name} holds no CSV file.")
        for member in texts:
            yield f"{path.name}/{member}", partial(archive.open, str(member))


def _expand(name: str, opener: Callable[[], IO[bytes]], plain: Path) -> None:
    """Write the text as UTF-8 with one kind of line end. Bytes that are not text become U+FFFD."""
    with (
        io.TextIOWrapper(opener(), encoding="utf-8-sig", errors="replace") as source,
        plain.open("w", encoding="utf-8", newline="\n") as target,
    ):
        size = 0
        while chunk := source.read(MAX_LINE_BYTES):
            size += target.write(chunk)
            if "\0" in chunk:
                raise OffblockError(f"{name} is not UTF-8 text. Save it as 'CSV UTF-8'.")
            if len(chunk) == MAX_LINE_BYTES and "\n" not in chunk:
                raise OffblockError(f"{name} has a line over the limit of 1 MiB. Is it a table?")
            if size > MAX_EXPANDED_BYTES:
                raise OffblockError(f"{name} expands past the limit of 16 GiB. Split it.")


def _csv(con: Connection, name: str, plain: Path, aliases: Aliases, what: str) -> Tabular:
    with plain.open(encoding="utf-8") as stream:
        lines = list(islice(stream, HEADER_SEARCH_LINES))
    if not "".join(lines).strip():
        raise OffblockError(f"{name} is empty.")
    # The header is the line that names the most columns we know. A title may stand above it.
    splits = (
        (number, separator, next(csv.reader([line[: 2**16]], delimiter=separator), []))
        for number, line in enumerate(lines)
        for separator in SEPARATORS
    )
    number, separator, header = max(splits, key=lambda split: len(_match(split[2], aliases)))
    if len(_match(header, aliases)) < 2:
        raise OffblockError(
            f"{name} has no header that names the columns of {what}. "
            f"It begins: {lines[0][:120].strip()!r}"
        )
    fields = [f"c{index}" for index in range(len(header))]
    relation = f"""read_csv({parquet_list([plain])}, auto_detect = false, header = false,
        skip = {number + 1}, delim = {literal(separator)}, quote = '"', escape = '"',
        store_rejects = true, columns = {{{", ".join(f"{f}: 'varchar'" for f in fields)}}})"""
    return _view(con, name, relation, header, fields, aliases)


def _view(
    con: Connection,
    name: str,
    relation: str,
    header: Sequence[str],
    fields: Sequence[str],
    aliases: Aliases,
) -> Tabular:
    found = {ours: identifier(fields[index]) for ours, index in _match(header, aliases).items()}
    listed = ", ".join(f"trim({f}::varchar) as {identifier(ours)}" for ours, f in found.items())
    is_filled = " or ".join(f"{identifier(ours)} != ''" for ours in found)
    if found:
        con.execute(
            f"create or replace view source as from (select {listed} from {relation}) "
            f"where {is_filled}"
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
    return re.sub(r"[^a-z0-9]", "", title.lower())
