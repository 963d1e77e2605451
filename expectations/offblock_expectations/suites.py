"""Turns a table's declaration into the rules of its three contracts."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from offblock_expectations.declarations import Column, Table
from offblock_expectations.findings import Finding, Status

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
    """One expectation, by name, so that listing the rules does not import Great Expectations."""

    contract: str
    description: str
    kind: str
    arguments: dict[str, Any]
    where_given: str | None = None
    """It applies only to the rows in which this column is not null."""
    warn_only: bool = False
    fewest_values: int = 0
    """It applies only if its column has at least so many values."""

    def expectation(self) -> Any:
        from great_expectations import expectations
        from great_expectations.expectations import row_conditions

        arguments = dict(self.arguments)
        if self.where_given:
            arguments["row_condition"] = row_conditions.Column(self.where_given).is_not_null()
        return getattr(expectations, self.kind)(
            **arguments,
            description=self.description,
            severity="warning" if self.warn_only else "critical",
        )

    def finding(self, table: Table, status: Status, detail: str = "") -> Finding:
        return Finding(table.name, self.contract, self.description, status, detail, file=table.file)


def contracts_of(table: Table) -> list[str]:
    present = {rule.contract for rule in rules_of(table)}
    return [contract for contract in CONTRACTS if contract in present]


def rules_of(table: Table) -> list[Rule]:
    labels = [column for column in table.columns if column.role == "label"]
    return [
        *_grain(table),
        *_availability(table),
        *(rule for column in labels for rule in _label(column)),
        *(
            _no_rows(
                r.contract, r.description, f"* from {{batch}} where {r.broken_when}", r.warn_only
            )
            for r in table.rules
        ),
    ]


def _no_rows(contract: str, description: str, select: str, warn_only: bool = False) -> Rule:
    """For what no typed expectation can say."""
    query = {"unexpected_rows_query": f"select {select} limit {SHOWN_ROWS}"}
    return Rule(contract, description, "UnexpectedRowsExpectation", query, warn_only=warn_only)


def _present(contract: str, description: str, name: str, where_given: str | None = None) -> Rule:
    kind = "ExpectColumnValuesToNotBeNull"
    return Rule(contract, description, kind, {"column": name}, where_given)


def _in_set(contract: str, description: str, name: str, values: list[Any]) -> Rule:
    arguments = {"column": name, "value_set": values}
    return Rule(contract, description, "ExpectColumnValuesToBeInSet", arguments)


def _in_order(
    contract: str, description: str, earlier: str, later: str, where_given: str | None = None
) -> Rule:
    pair = {"column_A": later, "column_B": earlier, "or_equal": True}
    arguments = pair | {"ignore_row_if": "either_value_is_missing"}
    kind = "ExpectColumnPairValuesAToBeGreaterThanB"
    return Rule(contract, description, kind, arguments, where_given)


def _grain(table: Table) -> Iterator[Rule]:
    keys = table.named("key")
    for column in table.columns:
        name = column.name
        if (name in keys and not column.optional) or column.required:
            yield _present("grain", f"{name} is never null", name)
        if column.values:
            allowed = list(column.values)
            yield _in_set("grain", f"{name} is one of {', '.join(allowed)}", name, allowed)
        for words, argument, bound in (
            ("at least", "min_value", column.at_least),
            ("at most", "max_value", column.at_most),
        ):
            if bound is not None:
                kind, arguments = "ExpectColumnValuesToBeBetween", {"column": name, argument: bound}
                yield Rule("grain", f"{name} is {words} {bound}", kind, arguments)

    description = f"One row per {', '.join(keys)}"
    if len(keys) > 1:
        yield Rule("grain", description, "ExpectCompoundColumnsToBeUnique", {"column_list": keys})
    elif keys:
        yield Rule("grain", description, "ExpectColumnValuesToBeUnique", {"column": keys[0]})


def _label(label: Column) -> Iterator[Rule]:
    name = label.name
    yield _in_set("label", f"{name} is true, false or unknown", name, [True, False])
    if label.basis:
        yield _present("label", f"{name} has a basis", label.basis, where_given=name)
    if label.known_at and label.event_at:
        yield _present("label", f"{name} says when it became known", label.known_at, name)
        description = f"{name} is known only after its event"
        yield _in_order("label", description, label.event_at, label.known_at, name)
    if label.usual_rate:
        low, high = label.usual_rate
        yield Rule(
            "label",
            f"The share of {name} is between {low} and {high}",
            "ExpectColumnMeanToBeBetween",
            {"column": name, "min_value": low, "max_value": high},
            warn_only=True,
            fewest_values=FEWEST_LABELS_FOR_A_RATE,
        )


def _availability(table: Table) -> Iterator[Rule]:
    """The columns' types are dbt's to enforce, as it builds the table."""
    yield Rule(
        "availability",
        "The columns are the declared ones",
        "ExpectTableColumnsToMatchSet",
        {"column_set": table.column_names},
    )
    if not table.named("feature"):
        return
    late = [name for name in table.named("feature") if name not in table.model_inputs]
    yield _no_rows(
        "availability",
        "Each feature is declared as known by the cutoff",
        f"column_name from (describe select * from {{batch}}) where column_name in {['', *late]}",
    )
    if "known_at" in table.column_names:
        yield _present("availability", "Each row says when its facts became known", "known_at")
        description = "No row uses a fact that became known after its cutoff"
        yield _in_order("availability", description, "known_at", "cutoff_at")
