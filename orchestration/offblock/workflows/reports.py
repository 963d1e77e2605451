"""What a step is asked for, and what it hands back."""

from dataclasses import dataclass, field

from offblock.products.task import Metadata
from offblock_expectations.findings import Finding


@dataclass(frozen=True)
class Selection:
    assets: frozenset[str]
    checks: frozenset[tuple[str, str]] = frozenset()
    """Each as its asset and its name."""


@dataclass(frozen=True)
class Report:
    assets: dict[str, Metadata] = field(default_factory=dict)
    """Those that it made, even if they were not asked for."""
    findings: list[Finding] = field(default_factory=list)
    failure: str = ""
    """Set if the task cannot go on, although some of the work may have been done."""
    skipped: str = ""
    """Why the task has nothing to do."""
