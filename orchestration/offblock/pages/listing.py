"""Searches and pages a list of flights."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from offblock.pages.visit import Row

PAGE_ROWS = 50
# How well a search fits, the best first.
WHOLE_TEXT, WHOLE_WORDS, BEGINNINGS, NO_FIT = range(4)


@dataclass(frozen=True)
class Page:
    rows: list[Row]
    number: int
    last: int
    total: int


def page_of(rows: list[Row], number: int) -> Page:
    """One page of the rows. A list can shrink, so a number past its end means the last page."""
    last = max(1, -(-len(rows) // PAGE_ROWS))
    number = min(number, last)
    return Page(rows[(number - 1) * PAGE_ROWS : number * PAGE_ROWS], number, last, len(rows))


def found(search: str, rows: list[Row], texts: Callable[[Row], Sequence[str | None]]) -> list[Row]:
    """The rows whose texts have a word that begins with each word of the search, with exact
    matches first and otherwise in their order. `tk12` is `TK 12`."""
    if not search:
        return rows
    fits = sorted((_fit(search, texts(row)), place) for place, row in enumerate(rows))
    return [rows[place] for fit, place in fits if fit != NO_FIT]


def _fit(search: str, texts: Sequence[str | None]) -> int:
    if not (terms := [term for term in map(_words, search.split()) if term]):
        return NO_FIT
    have = [_words(text) for text in texts if text]
    if any(_spells("".join(map("".join, terms)), words) == WHOLE_WORDS for words in have):
        return WHOLE_TEXT
    return max(_term_fit(term, have) for term in terms)


def _term_fit(term: list[str], have: list[list[str]]) -> int:
    """How well one term fits. It may run a text's words together, as `B6116` does."""
    together = min((_spells("".join(term), words) for words in have), default=NO_FIT)
    every = [word for words in have for word in words]
    apart = max(min((_spells(part, [word]) for word in every), default=NO_FIT) for part in term)
    return min(together, max(apart, BEGINNINGS) if len(term) > 1 else apart)


def _spells(letters: str, words: list[str]) -> int:
    """Whether the letters spell all the words, or their beginning. Leading zeros do not count."""
    for word in map(_unpadded, words):
        letters = _unpadded(letters)
        if not letters.startswith(word):
            return BEGINNINGS if word.startswith(letters) else NO_FIT
        letters = letters.removeprefix(word)
    return NO_FIT if letters else WHOLE_WORDS


def _unpadded(word: str) -> str:
    return re.sub(r"^0+(?=\d)", "", word) if word.startswith("0") else word


@lru_cache(maxsize=20_000)
def _words(text: str) -> list[str]:
    letters = unicodedata.normalize("NFKD", text.upper())
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return re.findall(r"\d+|[^\W\d]+", bare)
