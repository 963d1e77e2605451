"""Lays rows out as a table that fits a terminal. No cell is cut: long text and names wrap, and
columns that still do not fit follow in a block of their own."""

import math
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import zip_longest
from statistics import median_low
from typing import Any

from offblock.base.text import is_number, plain, printable

GAP = "  "
SIGNIFICANT_DIGITS, MOST_DECIMALS = 4, 4
# Text is wrapped no narrower than this, and the columns that name a row are repeated up to it.
NARROWEST_TEXT = 30
COMMAND = re.compile("`[^`]+`")


@dataclass(frozen=True)
class Column:
    name: str
    cells: list[str]
    width: int
    least_width: int
    is_numeric: bool

    @classmethod
    def of(cls, name: str, values: Sequence[Any], room: int) -> "Column":
        name, cells = printable(name), _texts(values)
        distinct = set(cells)
        width = max(map(_length, [name, *distinct]))
        words = {name, *(distinct if width <= NARROWEST_TEXT else " ".join(distinct).split())}
        least = min(width, max(NARROWEST_TEXT, *map(_length, words)), room)
        return cls(name, cells, width, least, all(is_number(cell) for cell in distinct if cell))

    def with_folded_name(self) -> "Column":
        """The column with its name on two lines, if that makes it narrower."""
        folds = (found.end() for found in re.finditer("[_ ]", self.name))
        at = min(folds, key=lambda at: max(at, len(self.name) - at), default=0)
        halves = self.name[:at].rstrip(), self.name[at:]
        width = max(map(_length, {*halves, *self.cells}))
        if width >= self.width:
            return self
        least = min(self.least_width, width)
        return replace(self, name="\n".join(halves), width=width, least_width=least)

    def lines(self, text: str) -> list[str]:
        parts = [part for line in text.split("\n") for part in _wrapped(line, self.width)]
        spaces = ((part, " " * (self.width - _length(part))) for part in parts)
        return [pad + part if self.is_numeric else part + pad for part, pad in spaces]


def lay_out(names: Sequence[str], rows: Sequence[Sequence[Any]], width: int) -> Iterator[str]:
    room = max(width - NARROWEST_TEXT - 2 * len(GAP), NARROWEST_TEXT // 2)
    columns = [Column.of(str(name), [row[n] for row in rows], room) for n, name in enumerate(names)]
    for number, block in enumerate(_blocks(columns, width)):
        fitted = _fit(block, width)
        if number:
            yield ""
        rules = ["-" * column.width for column in fitted]
        body = zip(*(column.cells for column in fitted), strict=True)
        # A long table repeats its cells, and wrapping them is most of the work.
        wrappers = [cache(column.lines) for column in fitted]
        blanks = [" " * column.width for column in fitted]
        for row in ([column.name for column in fitted], rules, *body):
            cells = [wrap(text) for wrap, text in zip(wrappers, row, strict=True)]
            for line in zip_longest(*cells):
                parts = [part or blank for part, blank in zip(line, blanks, strict=True)]
                yield GAP.join(parts).rstrip()


def _blocks(columns: list[Column], width: int) -> Iterator[list[Column]]:
    folded = list(columns)
    gains = sorted((c.with_folded_name().width - c.width, n) for n, c in enumerate(columns))
    while _needed(folded) > width and gains:
        _, number = gains.pop(0)
        folded[number] = columns[number].with_folded_name()
    if _needed(folded) <= width:
        yield folded
        return
    keys, rest = _keys(columns)
    block: list[Column] = []
    for column in rest:
        if block and _needed([*keys, *block, column]) > width:
            yield keys + block
            block = []
        block.append(column)
    yield keys + block


def _keys(columns: list[Column]) -> tuple[list[Column], list[Column]]:
    """Split off the columns that each block repeats, to say which row is which.

    They are the first few, if those tell the rows apart. Otherwise the rows are numbered.
    """
    count = len(columns[0].cells)
    for end in range(1, len(columns)):
        keys = columns[:end]
        if sum(key.width + len(GAP) for key in keys) > NARROWEST_TEXT + len(GAP):
            break
        if len(set(zip(*(key.cells for key in keys), strict=True))) == count:
            return keys, columns[end:]
    return [Column.of("#", range(1, count + 1), NARROWEST_TEXT)], columns


def _needed(columns: Sequence[Column]) -> int:
    return sum(column.least_width + len(GAP) for column in columns) - len(GAP)


def _fit(columns: list[Column], width: int) -> list[Column]:
    """Share the spare room among the columns that would wrap, those that lack least first."""
    spare, widths = max(width - _needed(columns), 0), [column.least_width for column in columns]
    lacking = sorted((c.width - c.least_width, n) for n, c in enumerate(columns))
    for place, (lack, number) in enumerate(lacking):
        given = min(lack, spare // (len(columns) - place))
        widths[number] += given
        spare -= given
    return [replace(column, width=each) for column, each in zip(columns, widths, strict=True)]


def _texts(values: Sequence[Any]) -> list[str]:
    """Format a column's values.

    Its floats share one number of decimals: enough for the median, with no trailing zeros in all.
    """
    sizes = [abs(v) for v in values if isinstance(v, float) and v and math.isfinite(v)]
    whole_digits = math.floor(math.log10(median_low(sizes))) + 1 if sizes else 0
    decimals = min(max(SIGNIFICANT_DIGITS - whole_digits, 1), MOST_DECIMALS)
    while decimals and all(round(size, decimals - 1) == size for size in sizes):
        decimals -= 1
    return [
        _rounded(value, decimals) if isinstance(value, float) else printable(plain(value))
        for value in values
    ]


def _rounded(value: float, decimals: int) -> str:
    """Format a float, with an exponent if it would otherwise show as zero or be very long."""
    if (value and not round(value, decimals)) or abs(value) >= 1e15:
        return f"{value:.2g}"
    return f"{value:.{decimals}f}"


def _length(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _wrapped(text: str, width: int) -> list[str]:
    if _length(text) <= width:
        return [text]
    # A character of Chinese or Japanese takes two places.
    letters = width if _length(text) <= len(text) else max(width // 2, 1)
    # A command stays on one line, to be copied. No cell holds a control character of its own.
    text = COMMAND.sub(lambda c: c[0].replace(" ", "\0") if len(c[0]) < letters else c[0], text)
    lines = textwrap.wrap(text, letters, break_on_hyphens=False)
    return [line.replace("\0", " ") for line in lines] or [""]
