"""A fitted additive model as plain weights. It needs no library, so an answer comes at once."""

import math
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

JOINER = " & "


class Weight(NamedTuple):
    """With a `level`, what that level of a term adds to the log-odds; else a column's slope."""

    term: str
    level: str | None
    weight: float
    centre: float | None = None


INTERCEPT = "intercept"


def level_of(values: Iterable[Any]) -> str:
    """The same text for 7, 7.0 and any other type that a column may come in."""
    return JOINER.join("" if is_missing(v) else str(v).removesuffix(".0") for v in values)


def is_missing(value: Any) -> bool:
    return value is None or str(value) in ("nan", "<NA>")


def level_in(row: Mapping[str, Any], term: str) -> str:
    return level_of(row.get(column) for column in term.split(JOINER))


def chance(weights: Iterable[Weight], row: Mapping[str, Any]) -> float:
    """An unseen level or a missing number adds nothing."""
    log_odds, levels = 0.0, {}
    for term, level, weight, centre in weights:
        if term not in levels:
            levels[term] = level_in(row, term)
        if term == INTERCEPT or level == levels[term]:
            log_odds += weight
        elif level is None and not is_missing(row.get(term)):
            log_odds += weight * (row[term] - centre)
    return 1 / (1 + math.exp(-log_odds))
