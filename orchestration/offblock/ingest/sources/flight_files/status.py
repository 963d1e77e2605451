"""What a row says became of its flight, in a status word or in columns of yes and no."""

from collections.abc import Set

from offblock.ingest.parsing import values, words
from offblock.ingest.parsing.tabular import Tabular

UNREAD = "unread"
UNREAD_NOTE = "a word for its status is not understood, so its outcome is unknown"
NO_ARRIVAL_NOTE = "its arrival has no time, for want of a schedule or a known destination"
UNFLOWN_NOTE = "its status says that it has not flown, so its actual time is left out"
# SQL over the result of `of`, named `said`: whether the row's actual times are to be left out.
IS_UNTIMED = f"coalesce(said in ('cancelled', 'scheduled', '{UNREAD}'), false)"


def of(table: Tabular) -> str:
    """SQL for a key of `words.STATUSES`, or `UNREAD`. Null if the row says nothing."""
    word, basis = table.value("status"), table.value("time_basis")
    flags = {name: table.value(f"is_{name}") for name in ("cancelled", "diverted", "estimated")}
    cases = [
        (f"{values.flag(text)} or {words.status(text)} = '{name}'", name)
        for name, text in flags.items()
        if f"is_{name}" in table.columns
    ]
    unread = [
        f"{text} is not null and {values.flag(text)} is null and {words.status(text)} is null"
        for name, text in flags.items()
        if f"is_{name}" in table.columns
    ]
    stated = [
        text for name, text in (("status", word), ("time_basis", basis)) if name in table.columns
    ]
    cases += [
        (f"{words.status(text)} = '{name}'", name) for name in words.STATUSES for text in stated
    ]
    cases += [(when, UNREAD) for when in unread]
    cases += [(f"{text} is not null and {words.status(text)} is null", UNREAD) for text in stated]
    order = ["cancelled", "diverted", UNREAD, "scheduled", "estimated", "flown"]
    cases.sort(key=lambda case: order.index(case[1]))
    return values.first_problem(cases) if cases else "null::varchar"


def stated_details(columns: Set[str], names: tuple[str, ...]) -> str:
    """SQL for which of these columns the file has. Only such a column's blank corrects a value."""
    return f"'{' '.join(name for name in names if name in columns)}'"
