"""Opens a file as a table of text, whatever it was saved as, with our names for its columns."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa

from offblock.base.errors import OffblockError
from offblock.ingest.parsing import containers, lines, titles
from offblock.ingest.parsing.titles import Aliases, Header, Headerless, Meaning, Vocabulary
from offblock.warehouse import declarations
from offblock.warehouse.batches import Part, RawWriter, parquet_list
from offblock.warehouse.connection import Connection, connect, identifier, literal

MISSING = """('', 'NA', 'na', '<NA>', 'N/A', 'n/a', '#N/A', 'NaN', 'nan', 'NaT', 'NULL', 'null',
    'None', 'none', '\\N')"""
ABSENT = "null::varchar"
# Room for the longest line, in characters of four bytes with their quotation marks doubled.
MAX_ROW_BYTES = 8 * lines.MAX_LINE_CHARACTERS


@dataclass(frozen=True)
class Tabular:
    """The view `source`: one trimmed text column for each of our names that the file has.

    The view `untrimmed` has the same rows and columns, for a reader of very large files.
    """

    con: Connection
    name: str
    vocabulary: Vocabulary
    heading: Header
    relation: str
    """SQL for the file's own columns, which are named c0, c1 and so on."""
    positions: Mapping[str, int]
    """Of the file's columns that we have a name for."""
    misfits: Sequence[str] = ()
    """The lines that could not be split into the header's columns."""
    columns: frozenset[str] = frozenset()
    query: str = ""

    @property
    def header(self) -> Sequence[str]:
        return self.heading.titles

    @property
    def mapped(self) -> set[str]:
        """The columns whose meaning the user has given."""
        return set(self.vocabulary.mapped(self.header))

    def has_title(self, *names: str) -> bool:
        """Whether the header has any of these titles, however it spells them."""
        return not set(map(titles.bare, names)).isdisjoint(map(titles.bare, self.header))

    def adding(self, cells: Mapping[str, str]) -> "Tabular":
        """The table with these columns, which are SQL over the others, added or replaced."""
        if not cells:
            return self
        kept = map(identifier, sorted(self.columns - cells.keys()))
        added = (f"({cell})::varchar as {identifier(name)}" for name, cell in cells.items())
        query = f"select {', '.join([*kept, *added])} from ({self.query})"
        self.con.execute(
            f"""create or replace view untrimmed as {query};
            create or replace view source as select trim(columns(*)) from untrimmed"""
        )
        return replace(self, columns=self.columns.union(cells), query=query)

    def text(self, column: str) -> str:
        """SQL for a column's text, null if it is blank or absent. `NA` stays `NA`."""
        return f"nullif({identifier(column)}, '')" if column in self.columns else ABSENT

    def value(self, column: str) -> str:
        """As `text`, but the usual spellings of "missing" are null too."""
        if column not in self.columns:
            return ABSENT
        return f"if({identifier(column)} in {MISSING}, null, {identifier(column)})"

    def row_text(self) -> str:
        """SQL that shows a row to the user."""
        # Where layouts differ, one of the file's columns has several names. The first is shown.
        shown = {
            self.positions.get(name, name): name for name in sorted(self.columns, reverse=True)
        }
        pairs = (f"{literal(c + '=')} || left({self.text(c)}, 200)" for c in sorted(shown.values()))
        return f"concat_ws(', ', {', '.join(pairs)})"

    def require(self, what: str, is_present: object, example: str) -> None:
        """Refuse the file unless `is_present`. `example` starts with the meaning to map."""
        if not is_present:
            advice = self.vocabulary.advice(self.name, self.heading, example.split()[:1])
            raise OffblockError(
                f"{self.name} has no {what}. It needs a column such as {example}. {advice}"
            )

    def write(self, out: RawWriter, table: str, query: str) -> Part:
        """Store the rows of a query over `source`, which gives `problem` and `row_text`.

        It gives a `note` too, if the raw table has one. The misfit lines are set aside.
        """
        has_note = "note" in declarations.tables()[f"raw.{table}"].column_names
        is_shown = "problem is not null" + " or note is not null" * has_note
        shown = f"if({is_shown}, row_text, null) as row_text"
        part = out.write(table, f"select * replace ({shown}) from ({query})")
        self.write_misfits(out, table)
        return part

    def write_misfits(self, out: RawWriter, table: str) -> None:
        if self.misfits:
            out.con.register("misfits", pa.table({"row_text": self.misfits}))
            out.write(table, "select 'the line does not fit the header' as problem, * from misfits")


@dataclass(frozen=True)
class Desk:
    """Stands in for a `RawWriter`, to open a table that is only read and not loaded."""

    con: Connection
    scratch: Path
    remarks: list[str] = field(default_factory=list)
    objections: list[str] = field(default_factory=list)


def tables(
    out: RawWriter | Desk,
    path: Path,
    aliases: Aliases,
    what: str,
    headerless: Headerless | None = None,
    *,
    meanings: Sequence[Meaning] = (),
    options: Mapping[str, str] | None = None,
) -> Iterator[Tabular]:
    """Each table in a CSV, Parquet, compressed or zip file, or a workbook.

    `what` names the expected content.
    """
    vocabulary = Vocabulary(what, aliases, headerless or {}, meanings, options or {})
    unseen = {
        titles.bare(title): title for title in titles.prefixed(vocabulary.options, titles.MAP)
    }
    for table in _tables(out, path, vocabulary):
        for title in table.header:
            unseen.pop(titles.bare(title), None)
        out.remarks.extend(
            f"{table.name} has a column for {meaning}, which was read in place of {value!r}. To "
            "use that value, retract the load and add --map ignore=TITLE."
            for meaning, value in titles.prefixed(vocabulary.options, titles.SET).items()
            if not table.positions.keys().isdisjoint(vocabulary.resolve(meaning))
        )
        yield table
    if unseen:
        listed = ", ".join(map(repr, unseen.values()))
        # The two tables of bookings are loaded with one mapping, and each has a part of it.
        findings = out.remarks if what == "bookings" else out.objections
        findings.append(f"The mapping names {listed}, but {path.name} has no such title.")


def _tables(out: RawWriter | Desk, path: Path, vocabulary: Vocabulary) -> Iterator[Tabular]:
    if path.suffix.lower() == ".parquet":
        own = out.con.sql(f"from {_parquet(path)}").columns
        names = ", ".join(f"c{index}" for index in range(len(own)))
        relation = f"{_parquet(path)} as file ({names})"
        yield _opened(out.con, path.name, vocabulary, Header(own), relation)
        return
    passed_over, is_found = [], False
    for member in containers.members(path, vocabulary.options.get("encoding"), out.remarks):
        texts = lines.whole_lines(member.name, member.chunks)
        try:
            header = vocabulary.find_header(member.name, next(texts, ""))
        except titles.NoHeaderError as error:
            if not member.is_sheet:
                raise
            passed_over.append((member.name, error))
            continue
        is_found = True
        yield _from_text(out, member.name, vocabulary, header, texts)
    if not is_found:
        raise OffblockError("\n".join(str(e) for _, e in passed_over) or f"{path.name} is empty.")
    for name, _ in passed_over:
        out.remarks.append(f"{name} is no table of {vocabulary.what}, and was left out.")


def first_titles(path: Path, encoding: str | None) -> set[str]:
    """The `bare` form of all that could be a title in a file, for recognising its layout."""
    if path.suffix.lower() == ".parquet":
        with connect() as con:
            return set(map(titles.bare, con.sql(f"from {_parquet(path)}").columns))
    return {
        titles.bare(cell)
        for member in containers.members(path, encoding, [])
        for *_, cells in titles.split_lines(next(member.chunks, "").lstrip("\n").split("\n"))
        for cell in cells
    }


def _parquet(path: Path) -> str:
    return f"read_parquet({parquet_list([path])})"


def _from_text(
    out: RawWriter | Desk, name: str, vocabulary: Vocabulary, header: Header, texts: Iterator[str]
) -> Tabular:
    body, width = out.scratch / "body.csv", len(header.titles)
    misfits = [line[: lines.SHOWN_CHARACTERS] for line in header.rows_above()]
    with body.open("wb") as target:
        rest = itertools.chain([header.below], texts)
        target.writelines(lines.fitting(name, rest, header.separator, width, misfits))
    relation = f"""read_csv({parquet_list([body])}, auto_detect = false, header = false,
        delim = {literal(header.separator)}, quote = '"', escape = '"', new_line = '\\n',
        max_line_size = {MAX_ROW_BYTES}, buffer_size = {2 * MAX_ROW_BYTES},
        columns = {{{", ".join(f"c{index}: 'varchar'" for index in range(width))}}})"""
    return replace(_opened(out.con, name, vocabulary, header, relation), misfits=misfits)


def _opened(
    con: Connection, name: str, vocabulary: Vocabulary, header: Header, relation: str
) -> Tabular:
    positions = vocabulary.match(header.titles)
    cells = {ours: f"c{index}" for ours, index in positions.items()}
    fields = [f"{each}::varchar" for each in dict.fromkeys(cells.values())] or ["''"]
    # The first test settles nearly every row, at a fraction of the cost of the second.
    is_plain = f"{fields[0]} >= '!' and {fields[0]} < '~'"
    query = f"from {relation} where {is_plain} or trim(concat({', '.join(fields)})) != ''"
    constants = {ours: literal(value) for ours, value in vocabulary.constants.items()}
    return Tabular(con, name, vocabulary, header, relation, positions, query=query).adding(
        constants | cells
    )
