"""Values as text, for tables and for CSV that is safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any, TextIO

from offblock.base import clock

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|inf)")
# Such as the weather codes `-RA` and `+TSRA -SN`. They hold nothing that a spreadsheet could run.
SIGNED_WORDS = re.compile(r"[-+][^\W_]*( +[-+]?[^\W\d_]+)*")
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Typed(str):
    """A date or an interval as text. CSV leaves it unescaped, even if it starts with a minus."""


def plain(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime) and value.tzinfo:
        return clock.iso(value)
    return str(value)


def printable(text: str) -> str:
    """The text with a space for each control character, which a terminal would obey."""
    return CONTROL.sub(" ", text)


def is_number(text: str) -> bool:
    return NUMBER.fullmatch(text) is not None


def write_csv(stream: TextIO, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(map(_inert, columns))
    writer.writerows(map(_inert, row) for row in rows)


def _inert(value: Any) -> str:
    """A cell's text, with a leading apostrophe if a spreadsheet would run it as a formula."""
    text = plain(value)
    if not text.startswith(FORMULA_STARTS) or isinstance(value, Typed | timedelta):
        return text
    return text if is_number(text) or SIGNED_WORDS.fullmatch(text) else f"'{text}"
