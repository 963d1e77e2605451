"""Values as text, for tables and for CSV that is safe to open in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from typing import Any, TextIO

from offblock.base import clock

NUMBER = re.compile(r"[-+]?((\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|inf)")
# Such as the weather codes `-RA` and `+TSRA -SN`. They hold nothing that a spreadsheet could run.
SIGNED_WORDS = re.compile(r"[-+][^\W_]*( +[-+]?[^\W\d_]+)*")


class Typed(str):
    """The text of a value that is not text."""


def plain(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, datetime) and value.tzinfo:
        return clock.iso(value)
    return str(value)


def is_number(text: str) -> bool:
    return NUMBER.fullmatch(text) is not None


def write_csv(stream: TextIO, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(map(_inert, columns))
    writer.writerows(map(_inert, row) for row in rows)


def _inert(value: Any) -> str:
    """A spreadsheet would run text that starts like a formula, so it gets a leading apostrophe."""
    text = plain(value)
    if not text.startswith(("=", "+", "-", "@", "\t", "\r")) or isinstance(
        value, Typed | timedelta
    ):
        return text
    return text if is_number(text) or SIGNED_WORDS.fullmatch(text) else f"'{text}"
