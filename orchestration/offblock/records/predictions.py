"""Issued predictions: one Parquet file for each issue, never rewritten."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from offblock.base import clock, store
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.records import ledger

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Issue:
    """`issue_id` is the as-of time and a serial number, so it sorts in order of issue."""

    issue_id: str
    path: Path

    @property
    def as_of(self) -> datetime:
        return datetime.fromisoformat(self.issue_id.partition("-")[0])

    def written_at(self) -> datetime:
        """By the clock, whatever the as-of time. A file that does not say was written at that."""
        import pyarrow.parquet as pq

        noted = pq.read_metadata(self.path).metadata.get(b"written_at")
        return datetime.fromisoformat(noted.decode()) if noted else self.as_of


def issues(home: Home, task: str = "*", after: str = "") -> list[Issue]:
    """In order of issue, from the first whose id follows `after`."""
    months = [folder for folder in _months(home, task) if folder.name.replace("-", "") >= after[:6]]
    found = (Issue(path.stem, path) for folder in months for path in folder.glob("[0-9]*.parquet"))
    return sorted((each for each in found if each.issue_id > after), key=lambda each: each.issue_id)


def _months(home: Home, task: str) -> list[Path]:
    return list((home.records / "predictions").glob(f"{task}/????-??"))


def issue(home: Home, task: str, as_of: datetime, rows: "pd.DataFrame") -> Issue:
    """Record `rows`, adding `issue_id`. The caller holds the writer lock."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    require_forward(home, as_of)
    folder = home.records / "predictions" / task / f"{as_of:%Y-%m}"
    serial = len(list(folder.glob(f"{clock.stamp(as_of)}-*.parquet"))) + 1
    issue_id = f"{clock.stamp(as_of)}-{serial:03d}"
    table = pa.Table.from_pandas(rows.assign(issue_id=issue_id), preserve_index=False)
    notes = {"format": str(store.FORMAT), "written_at": clock.now().isoformat()}
    table = table.replace_schema_metadata(notes)
    path = folder / f"{issue_id}.parquet"
    with store.atomically(path) as scratch:
        pq.write_table(table, scratch, compression="zstd")
    return Issue(issue_id, path)


def require_may_issue(home: Home, as_of: datetime) -> None:
    """Predictions only move forward, so one from the future would stop every night until then."""
    require_forward(home, as_of)
    is_future = as_of > clock.now() + timedelta(minutes=1)
    if is_future and not all(entry.is_as_of_given for entry in ledger.recent(home)):
        raise OffblockError(
            f"{clock.iso(as_of)} has not come yet, and this home runs by the clock. To look "
            "ahead, set OFFBLOCK_HOME to a new folder and load the same files there."
        )


def require_forward(home: Home, as_of: datetime) -> None:
    """Refuse to predict from an earlier time than the home already has."""
    issued = issues(home, after=f"{as_of:%Y%m}")
    if issued and as_of < issued[-1].as_of:
        raise OffblockError(
            f"This home has issued predictions as of {clock.iso(issued[-1].as_of)}, and "
            f"{clock.iso(as_of)} is earlier. Issued predictions only move forward. To run an "
            "earlier time, set OFFBLOCK_HOME to a new folder and load the same files there, or "
            "use `offblock backtest`, which issues nothing."
        )
