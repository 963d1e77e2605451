"""Where everything lives."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from offblock.base.errors import OffblockError


@dataclass(frozen=True)
class Home:
    """One installation's data. Only `records`, `project` and the settings need a backup."""

    root: Path
    is_development: bool = False
    """Whether the work file meant is the copy that `offblock dbt` uses."""

    @classmethod
    def locate(cls, default: str = "~/.offblock") -> "Home":
        """The home named by OFFBLOCK_HOME, else the default."""
        return cls.at(os.environ.get("OFFBLOCK_HOME") or default)

    @classmethod
    def at(cls, path: str | os.PathLike[str]) -> "Home":
        root = Path(path).expanduser().resolve()
        if found := re.search(r"\?|%[0-9A-Fa-f]{2}", str(root)):
            raise OffblockError(
                f"The home's path, {root}, has {found[0]} in it, which Dagster's database reads "
                "as part of an address. Rename that folder."
            )
        return cls(root)

    @property
    def settings_file(self) -> Path:
        return self.root / "offblock.toml"

    @property
    def records(self) -> Path:
        """Append-only: raw data, issued predictions, model versions, overrides and alerts."""
        return self.root / "records"

    @property
    def warehouse(self) -> Path:
        """Private and disposable: it rebuilds from the records."""
        return self.root / "warehouse"

    @property
    def work_file(self) -> Path:
        folder = self.warehouse / "development" if self.is_development else self.warehouse
        return folder / "work.duckdb"

    @property
    def project(self) -> Path:
        """The user's own dbt project and Dagster definitions, if there are any."""
        return self.root / "project"

    @property
    def cache(self) -> Path:
        """Its files are named by a hash of their inputs, so homes can share it: OFFBLOCK_CACHE."""
        shared = os.environ.get("OFFBLOCK_CACHE")
        return Path(shared).expanduser().resolve() if shared else self.warehouse / "cache"

    @property
    def published(self) -> Path:
        return self.root / "published"

    @property
    def published_file(self) -> Path:
        """The database that analysts open."""
        return self.published / "offblock.duckdb"

    @property
    def board_file(self) -> Path:
        """The board as rescored since the last nightly run."""
        return self.published / "board.duckdb"

    @property
    def live_board_file(self) -> Path:
        """The current board, whether the night's or a rescore's."""
        return self.published / "delay_board.parquet"

    @property
    def reports(self) -> Path:
        return self.root / "reports"

    @property
    def logs(self) -> Path:
        return self.root / "logs"

    @property
    def dagster(self) -> Path:
        return self.root / "dagster"
