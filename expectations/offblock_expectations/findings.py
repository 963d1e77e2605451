"""The result of one check."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

Status = Literal["passed", "warned", "failed", "crashed"]


@dataclass(frozen=True)
class Finding:
    """A rule that could not be run has `crashed`, which blocks but says nothing about the data."""

    mart: str
    contract: str
    rule: str
    status: Status
    detail: str = ""
    schema: str = "marts"
    file: str = ""
    """The user's file that the rule or the table comes from, if any."""

    @property
    def table(self) -> str:
        return f"{self.schema}.{self.mart}"

    @property
    def blocks(self) -> bool:
        return self.status in ("failed", "crashed")

    def __str__(self) -> str:
        where = f"{self.table} ({self.file})" if self.file else self.table
        heading = f"The {self.contract} check of {where} {self.status}: {self.rule}"
        return "\n  ".join([heading, *self.detail.splitlines()])


def failure_of(findings: Iterable[Finding]) -> str:
    """The findings that block, in words. Empty if none does."""
    return "\n".join(str(finding) for finding in findings if finding.blocks)


def show_rows(rows: Iterable[Mapping[str, object]]) -> str:
    return "\n".join(", ".join(f"{name}={value}" for name, value in row.items()) for row in rows)
