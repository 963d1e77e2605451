"""Finds a table's header, and what each title means: by our aliases, or by the user's mapping."""

import csv
import re
import shlex
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from offblock.base.errors import OffblockError
from offblock.base.text import printable

HEADER_SEARCH_LINES = 50
LONGEST_HEADER = 2**16
MAX_COLUMNS = 1000
SEPARATORS = ",;\t|"
# The load options `map:TITLE` and `set:MEANING` hold a title's meaning and a meaning's one value.
MAP, SET = "map:", "set:"
IGNORED = "ignore"
UNITS = "min|mins|minutes|hhmm|miles|mm.dd.yyyy|dd.mm.yyyy"
LOCAL_TIME = re.compile(r"\d[-/.\w]{5,9}[T ]\d\d?:\d\d(:\d\d)?")

Aliases = Mapping[str, Sequence[str]]
Headerless = Mapping[str, Sequence[str]]
"""The columns of layouts that have no header, by a pattern that their first line matches."""


class Meaning(NamedTuple):
    """A name that users map their titles to. Any alias will do as one."""

    name: str
    usual_titles: str = ""
    """A pattern of the `bare` titles to suggest for it. They are too loose to use unasked."""
    is_needed: bool = False


class Header(NamedTuple):
    titles: Sequence[str]
    separator: str = ","
    above: str = ""
    below: str = ""
    """The rest of the text that was searched."""

    def rows_above(self) -> list[str]:
        """The lines above the header that look like rows, as when it was sorted in among them."""
        lines = self.above.split("\n")
        return [
            lines[number]
            for number, separator, cells in split_lines(lines)
            if separator == self.separator
            and len(cells) >= len(self.titles)
            and sum(bool(cell.strip()) for cell in cells) > len(self.titles) / 2
        ]


class NoHeaderError(OffblockError):
    pass


def bare(title: str) -> str:
    """A title in the form that is compared: without case, accents, punctuation or a unit.

    A unit is in brackets, or between the points that R turns them into.
    """
    letters = unicodedata.normalize("NFKD", title.replace("\u0131", "i")).casefold()
    return re.sub(rf"^x\.u\.feff\.|[(.]({UNITS})[).]|[\W_]", "", letters)


def prefixed(options: Mapping[str, str], prefix: str) -> dict[str, str]:
    return {key[len(prefix) :]: value for key, value in options.items() if key.startswith(prefix)}


@dataclass(frozen=True)
class Vocabulary:
    """The titles that one reader understands, for one load."""

    what: str
    aliases: Aliases
    headerless: Headerless = field(default_factory=dict)
    meanings: Sequence[Meaning] = ()
    options: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def _bare_aliases(self) -> dict[str, list[str]]:
        return {ours: [bare(name) for name in names] for ours, names in self.aliases.items()}

    @cached_property
    def _mapping(self) -> dict[str, list[str]]:
        """Our names for each bare title that the user has mapped."""
        return {
            bare(title): [] if meaning == IGNORED else self.resolve(meaning)
            for title, meaning in prefixed(self.options, MAP).items()
        }

    @cached_property
    def constants(self) -> dict[str, str]:
        given = prefixed(self.options, SET).items()
        return {ours: value for meaning, value in given for ours in self.resolve(meaning)}

    def resolve(self, meaning: str) -> list[str]:
        """Our names for a meaning. There are several if layouts call the same thing differently."""
        wanted = bare(meaning)
        if found := [o for o, names in self._bare_aliases.items() if wanted in (*names, bare(o))]:
            return found
        raise OffblockError(
            f"{meaning!r} is no meaning that a column of {self.what} can have. Write "
            f"MEANING=TITLE, with one of: {', '.join(m.name for m in self.meanings)}, {IGNORED}."
        )

    def mapped(self, titles: Sequence[str]) -> dict[str, int]:
        """Our name for each column that the user has mapped, and its position."""
        listed = reversed(list(enumerate(titles)))
        return {
            ours: index for index, title in listed for ours in self._mapping.get(bare(title), ())
        }

    def match(self, titles: Sequence[str]) -> dict[str, int]:
        """Our name for each known column, and its position. An earlier alias beats a later one."""
        positions = {bare(title): index for index, title in reversed(list(enumerate(titles)))}
        free = positions.keys() - self._mapping.keys()
        known = {
            ours: positions[present[0]]
            for ours, names in self._bare_aliases.items()
            if (present := [name for name in names if name in free])
        }
        return known | self.mapped(titles)

    def find_header(self, name: str, start: str) -> Header:
        """The line that names the most columns we know. A title may stand above it."""
        if not start.strip():
            raise NoHeaderError(f"{name} is empty.")
        lines = start.lstrip("\n").split("\n", HEADER_SEARCH_LINES)
        splits = split_lines(lines)
        number, separator, titles = max(splits, key=lambda split: len(self.match(split[2])))
        below = [cells for later, own, cells in splits if later > number and own == separator]
        if len(self.match(titles)) >= 2:
            while not titles[-1].strip():
                titles.pop()
            if _has_row_names(titles, below):
                titles.insert(0, "")
            above, rest = "\n".join(lines[:number]), "\n".join(lines[number + 1 :])
            return Header(titles, separator, above, rest)
        for _, separator, cells in splits:
            for pattern, columns in self.headerless.items():
                if len(cells) == len(columns) and re.match(
                    pattern, ",".join(map(str.strip, cells))
                ):
                    return Header(columns, separator, below=start)
        refusal = f"{name} has no header that names the columns of {self.what}."
        titles = max(
            (cells for *_, cells in splits), key=lambda own: sum(map(bool, own)), default=[]
        )
        if len(titles) < 2:
            raise NoHeaderError(f"{refusal} It begins: {lines[0][:120].strip()!r}")
        raise NoHeaderError(f"{refusal} {self.advice(name, Header(titles, below=start))}")

    def advice(self, name: str, header: Header, missing: Collection[str] = ()) -> str:
        """The titles found, and a command that maps them, with TITLE where none suggests itself."""
        titles = [title.strip() for title in header.titles if title.strip()]
        listed = f"Its titles are: {printable(', '.join(title[:40] for title in titles[:120]))}."
        if not self.meanings:
            return listed
        found = self.match(titles)
        free = [title for index, title in enumerate(titles) if index not in found.values()]
        pairs = [(meaning, title) for title, meaning in prefixed(self.options, MAP).items()]
        for meaning in self.meanings:
            if not found.keys().isdisjoint(self.resolve(meaning.name)):
                continue
            usual = [t for t in free if bare(t) and re.fullmatch(meaning.usual_titles, bare(t))]
            if usual or meaning.name in missing or (meaning.is_needed and not missing):
                pairs.append((meaning.name, usual[0] if usual else "TITLE"))
        words = ["offblock", "load", self.what, re.split(r"/|\[(?=[^.]*\]$)", name)[0]]
        words += [word for meaning, title in pairs for word in ("--map", f"{meaning}={title}")]
        zone = ""
        cells = re.split(r'[,;\t|"\n]', header.below[:LONGEST_HEADER])
        if self.what == "flights" and any(map(LOCAL_TIME.fullmatch, cells)):
            words += ["--time-zone", self.options.get("time_zone", "local")]
            zone = " Its times have no offset: write UTC for local, unless each is its airport's."
        return (
            f"{listed}\nSay what they mean, after checking each pair in this command:\n"
            f"  {printable(shlex.join(words))}\n"
            f"The meanings are {', '.join(meaning.name for meaning in self.meanings)}. "
            f"--set MEANING=VALUE gives every row one value.{zone}"
        )


def split_lines(lines: Sequence[str]) -> list[tuple[int, str, list[str]]]:
    """The number and cells of each of the first lines, by each separator that it could have."""
    return [
        (number, separator, cells)
        for number, line in enumerate(lines[:HEADER_SEARCH_LINES])
        # R's write.table puts a space between quoted titles.
        for separator in SEPARATORS + " " * ('" "' in lines[0])
        if len(cells := next(csv.reader([line[:LONGEST_HEADER]], delimiter=separator), []))
        <= MAX_COLUMNS
    ] or [(0, ",", [])]


def _has_row_names(titles: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether the rows begin with a number that has no title, as R's write.table writes them."""
    rows = [cells for cells in below if cells]
    return (
        all(len(cells) == len(titles) + 1 and cells[0].isdigit() for cells in rows)
        and len({cells[0] for cells in rows}) == len(rows)
        and any(cells[-1].strip() for cells in rows)
    )
