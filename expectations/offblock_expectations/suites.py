"""Turns a table's declaration into the rules of its three contracts."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from offblock_expectations.declarations import Column, Table

CONTRACTS = {
    "grain": "Keys are present and unique, and values lie in their declared range.",
    "label": "Each label is in its domain, has a basis, and is known only after its event.",
    "availability": "Every column is declared, and each model input is known by its cutoff.",
}
SHOWN_ROWS = 10
# A rate over fewer labels than this says little, however odd.
FEWEST_LABELS_FOR_A_RATE = 100


@dataclass(frozen=True)
class Rule:
    """One expectation. `offenders` is SQL over `{batch}` that returns no rows on good data."""

    contract: str
    description: str
    offenders: str
    warn_only: bool = False

    def expectation(self) -> Any:
        from great_expectations.expectations import UnexpectedRowsExpectation

        return UnexpectedRowsExpectation(
            unexpected_rows_query=f"{self.offenders} limit {SHOWN_ROWS}",
            description=self.description,
            severity="warning" if self.warn_only else "critical",
        )


def contracts_of(table: Table) -> list[str]:
    present = {rule.contract for rule in rules_of(table)}
    return [contract for contract in CONTRACTS if contract in present]


def rules_of(table: Table) -> list[Rule]:
    keys = table.named("key")
    rules = [*_grain(table, keys), *_availability(table, keys)]
    for column in table.columns:
        if column.role == "label":
            rules += _label(column, keys)
    return rules + [
        Rule(r.contract, r.description, _rows(["*"], r.broken_when), r.warn_only)
        for r in table.rules
    ]


def _rows(columns: list[str], condition: str) -> str:
    return f"select {', '.join(dict.fromkeys(columns))} from {{batch}} where {condition}"


def _grain(table: Table, keys: list[str]) -> Iterator[Rule]:
    present = keys + [column.name for column in table.columns if column.required]
    if present:
        missing = " or ".join(f"{name} is null" for name in present)
        yield Rule("grain", f"{', '.join(present)}: never null", _rows(present, missing))
    if keys:
        listed = ", ".join(keys)
        # A window spills to disk. Grouping tens of millions of keys runs out of memory.
        numbered = f"select {listed}, row_number() over (partition by {listed}) as nth"
        repeats = f"select {listed}, max(nth) as copies from ({numbered} from {{batch}})"
        yield Rule("grain", f"One row per {listed}", f"{repeats} where nth > 1 group by all")
    for column in table.columns:
        if column.role != "label":
            yield from _domain("grain", column, keys)


def _domain(contract: str, column: Column, keys: list[str]) -> Iterator[Rule]:
    name, shown = column.name, [*keys, column.name]
    if column.values:
        allowed = ", ".join(f"'{value}'" for value in column.values)
        yield Rule(
            contract, f"{name} is one of {allowed}", _rows(shown, f"{name} not in ({allowed})")
        )
    for words, operator, bound in (
        ("at least", "<", column.at_least),
        ("at most", ">", column.at_most),
    ):
        if bound is not None:
            broken = f"{name} {operator} {bound}"
            yield Rule(contract, f"{name} is {words} {bound}", _rows(shown, broken))


def _label(label: Column, keys: list[str]) -> Iterator[Rule]:
    name = label.name
    yield Rule(
        "label",
        f"{name} is true, false or unknown",
        _rows([*keys, name], f"{name}::varchar not in ('true', 'false')"),
    )
    if label.basis:
        yield Rule(
            "label",
            f"{name} has a basis",
            _rows([*keys, name, label.basis], f"{name} is not null and {label.basis} is null"),
        )
    if label.known_at and label.event_at:
        known, event = label.known_at, label.event_at
        yield Rule(
            "label",
            f"{name} is known only after its event",
            _rows(
                [*keys, name, event, known],
                f"{name} is not null and ({known} is null or {known} < {event})",
            ),
        )
    if label.usual_rate:
        low, high = label.usual_rate
        rate = f"avg(({name}::varchar = 'true')::int)"
        yield Rule(
            "label",
            f"The share of {name} is between {low} and {high}",
            f"select round({rate}, 3) as share, count({name}) as labels from {{batch}} having "
            f"count({name}) >= {FEWEST_LABELS_FOR_A_RATE} and {rate} not between {low} and {high}",
            warn_only=True,
        )


def _availability(table: Table, keys: list[str]) -> Iterator[Rule]:
    found = "select column_name, column_type from (describe select * from {batch})"
    declared = ", ".join(f"('{c.name}', typeof(null::{c.data_type}))" for c in table.columns)
    yield Rule(
        "availability",
        "The columns and their types are the declared ones",
        "select column_name, found.column_type as found_type, declared.column_type as declared_type"
        f" from ({found}) as found full join (values {declared})"
        " as declared (column_name, column_type) using (column_name)"
        " where found.column_type is distinct from declared.column_type",
    )
    if not table.named("feature"):
        return
    in_time = ", ".join(f"'{name}'" for name in ["", *table.model_inputs])
    features = ", ".join(f"'{name}'" for name in table.named("feature"))
    yield Rule(
        "availability",
        "Each feature is declared as known by the cutoff",
        f"{found} where column_name in ({features}) and column_name not in ({in_time})",
    )
    yield Rule(
        "availability",
        "No row uses a fact that became known after its cutoff",
        _rows([*keys, "cutoff_at", "known_at"], "known_at is null or known_at > cutoff_at"),
    )
