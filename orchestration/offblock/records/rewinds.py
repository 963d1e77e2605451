"""Records that were written under a wrong clock. They stay in place, and count for nothing."""

from collections.abc import Collection
from pathlib import Path

from offblock.base import clock
from offblock.base.home import Home
from offblock.base.store import Journal


def add(home: Home, issues: Collection[Path], pull_ids: Collection[str]) -> None:
    names = sorted(path.relative_to(home.records).as_posix() for path in issues)
    entry = {"rewound_at": clock.iso(clock.now()), "issues": names, "pulls": sorted(pull_ids)}
    _journal(home).append(entry)


def issues(home: Home) -> set[Path]:
    return {home.records / name for entry in _journal(home).entries() for name in entry["issues"]}


def pull_ids(home: Home) -> set[str]:
    return {pull_id for entry in _journal(home).entries() for pull_id in entry["pulls"]}


def _journal(home: Home) -> Journal:
    return Journal(home.records / "rewinds")
