"""Reads the dbt YAML, where each table and column is declared once.

A model's YAML lives at `models/<schema>/<task>/`. Its `config.meta` holds the fields of `Table`
that dbt has no word for, and a column's `config.meta` those of `Column`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

ROLES = ("key", "feature", "label", "outcome", "detail")

# When a value becomes known, and whether a model may therefore read it.
KNOWN_WHEN = {
    "schedule": ("with the schedule, long before departure", True),
    "cutoff": ("by the row's cutoff", True),
    "departure": ("at or after departure", False),
    "arrival": ("at or after arrival", False),
    "build": ("when the row is built", False),
}


@dataclass(frozen=True)
class Column:
    name: str
    data_type: str
    description: str
    role: str = "detail"
    """`key`s form the grain, `feature`s are model inputs, and a `detail` is only for reading."""
    known: str = "build"
    values: tuple[str, ...] = ()
    """The only values allowed, besides null."""
    at_most: float | None = None
    at_least: float | None = None
    required: bool = False
    optional: bool = False
    """Of a key: it may be null, which then counts as one of its values."""
    basis: str | None = None
    """Of a label: the column that says what it was measured from."""
    event_at: str | None = None
    """Of a label: the column with the time of its event."""
    known_at: str | None = None
    """Of a label: the column with the time when it became known."""
    usual_rate: tuple[float, ...] = ()
    """Of a label: the lowest and highest share of true that raises no warning."""
    topic: str | None = None
    """Of a feature: what it speaks of. A forecast's reasons weigh a topic's features together."""
    reason: str | None = None
    """Of a feature that is a topic by itself: the words for it, in which `{value}` is its value."""
    drift: str | None = None
    """Of a feature: the group that it shares a drift alert with. Without one it is not watched."""

    def __post_init__(self) -> None:
        if self.role not in ROLES or self.known not in KNOWN_WHEN:
            raise ValueError(
                f"Column {self.name}: role is one of {ROLES}, known one of {tuple(KNOWN_WHEN)}."
            )

    @property
    def title(self) -> str:
        """Its description's first sentence, or failing that its name as words."""
        return self.description.split(". ")[0].rstrip(".") or self.name.replace("_", " ")

    @property
    def is_known_in_time(self) -> bool:
        return KNOWN_WHEN[self.known][1]


@dataclass(frozen=True)
class ByDay:
    """How a growing table is rebuilt, checked and published a day at a time."""

    domain: str
    column: str
    reach: str | None = None
    """Of a raw table: the dbt variable for how far from a row's day its facts can fall."""
    memory: str | None = None
    """Of a raw table: the dbt variable for how many earlier days its facts also read."""


@dataclass(frozen=True)
class Restated:
    """Of a raw table whose exports mostly repeat earlier ones. Its view holds only changes."""

    key: list[str]
    """What a statement is about, its day first. A batch's rows that share it count as one."""
    shows: str
    """SQL for the day by which a row shows that its export was made, if it shows one."""
    dated_by: str | None = None
    """Set if the day of a statement matters: the column in which an export may give it."""


@dataclass(frozen=True)
class RowRule:
    """A contract that no column attribute expresses."""

    contract: str
    description: str
    broken_when: str
    warn_only: bool = False


@dataclass(frozen=True)
class Table:
    schema: str
    name: str
    task: str
    description: str
    columns: tuple[Column, ...]
    by_day: ByDay | None = None
    restated: Restated | None = None
    requests: str | None = None
    """Of a feature mart: the model that lists its subjects and cutoffs."""
    scored_at: str | None = None
    """Of a feature mart: the control column with tonight's cutoffs, if not only the latest."""
    written_by: str | None = None
    """Of a mart that Python writes: the step that does (`read`, `train`, `score`, ...)."""
    rules: tuple[RowRule, ...] = ()
    file: str = ""
    """Of a table in a user's project: the file to name in a message about it."""

    @property
    def qualified(self) -> str:
        return f"{self.schema}.{self.name}"

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]

    def named(self, role: str) -> list[str]:
        return [column.name for column in self.columns if column.role == role]

    @property
    def model_inputs(self) -> list[str]:
        """The allow-list: no other column may reach a model."""
        return [c.name for c in self.columns if c.role == "feature" and c.is_known_in_time]


def read_tables(models_folder: Path) -> Iterator[Table]:
    for path in sorted(models_folder.rglob("*.yml")):
        document = yaml.load(path.read_text(encoding="utf-8"), yaml.CSafeLoader)
        schema, task = path.relative_to(models_folder).parts[0], path.parent.name
        for entry in document.get("models", []):
            yield _table(schema, task, entry)
        for source in document.get("sources", []):
            for entry in source["tables"]:
                yield _table(source["name"], task, entry)


def _meta(entry: dict[str, Any]) -> dict[str, Any]:
    meta = entry.get("config", {}).get("meta", {})
    return {key: tuple(value) if isinstance(value, list) else value for key, value in meta.items()}


def _table(schema: str, task: str, entry: dict[str, Any]) -> Table:
    meta = _meta(entry)
    if "by_day" in meta:
        meta["by_day"] = ByDay(**meta["by_day"])
    if "restated" in meta:
        meta["restated"] = Restated(**meta["restated"])
    meta["rules"] = tuple(RowRule(**rule) for rule in meta.get("rules", ()))
    columns = tuple(
        Column(c["name"], c["data_type"], c["description"].strip(), **_meta(c))
        for c in entry.get("columns", [])
    )
    return Table(schema, entry["name"], task, entry["description"].strip(), columns, **meta)
