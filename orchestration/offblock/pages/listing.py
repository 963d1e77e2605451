"""Searches and pages a list of flights."""

import re
import unicodedata
from dataclasses import dataclass

from offblock.pages.visit import Row

PAGE_ROWS = 50


@dataclass(frozen=True)
class Page:
    rows: list[Row]
    number: int
    last: int
    total: int


def page_of(rows: list[Row], number: int) -> Page:
    """A list shrinks under a page that is left open, so a number past its end means the last."""
    last = max(1, -(-len(rows) // PAGE_ROWS))
    number = min(number, last)
    return Page(rows[(number - 1) * PAGE_ROWS : number * PAGE_ROWS], number, last, len(rows))


def matches(search: str, *texts: str | None) -> bool:
    """Whether each word of the search begins a word of the texts. `tk12` is `TK 12`."""
    if not search:
        return True
    have, wanted = _words(" ".join(filter(None, texts))), _words(search)
    return bool(wanted) and all(any(word.startswith(part) for word in have) for part in wanted)


def _words(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text.upper())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return [word.lstrip("0") or word for word in re.findall(r"\d+|[^\W\d]+", bare)]
