"""Issued predictions: one Parquet file for each issue, never rewritten."""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from offblock.base import clock, store
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.records import ledger, loads, pulls, rewinds

if TYPE_CHECKING:
    import pandas as pd


LONGEST_RUN = timedelta(hours=6)
RECENT_ISSUES = 20
TO_GO_BACK = (
    "To run an earlier time, set OFFBLOCK_HOME to a new folder and load the same files there, or "
    "use `offblock backtest`, which issues nothing."
)
IF_AHEAD = (
    "They are dated after this machine's clock. If the clock is right now, `offblock rewind` sets "
    "them aside, and deletes nothing."
)


@dataclass(frozen=True)
class Issue:
    """One file of predictions.

    Its id is the as-of time and a serial number, so ids sort by issue.
    """

    issue_id: str
    path: Path

    @property
    def as_of(self) -> datetime:
        return datetime.fromisoformat(self.issue_id.partition("-")[0])

    def notes(self) -> dict[bytes, bytes]:
        import pyarrow.parquet as pq

        try:
            notes = dict(pq.read_metadata(self.path).metadata)
        except (ValueError, OSError) as error:
            raise store.DamagedError(self.path, error) from None
        store.require_known_format(self.path, int(notes[b"format"]))
        return notes

    def written_at(self) -> datetime:
        """When the file was written, by the clock. If it does not say, its as-of time."""
        noted = self.notes().get(b"written_at")
        return datetime.fromisoformat(noted.decode()) if noted else self.as_of

    def retracted(self) -> list[int]:
        """The loads that had been retracted when it was issued."""
        return list(json.loads(self.notes().get(b"retracted", "[]")))


def issues(home: Home, task: str = "*", after: str = "") -> list[Issue]:
    """The issues after the id `after`, in order, without those that were rewound."""
    months = [folder for folder in _months(home, task) if folder.name.replace("-", "") >= after[:6]]
    found = (Issue(path.stem, path) for folder in months for path in folder.glob("[0-9]*.parquet"))
    rewound = rewinds.issues(home)
    wanted = (each for each in found if each.issue_id > after and each.path not in rewound)
    return sorted(wanted, key=lambda each: each.issue_id)


def ahead_of_the_clock(home: Home) -> list[Issue]:
    now = clock.now() + clock.SLACK
    return [each for each in issues(home, after=f"{now:%Y%m}") if each.as_of > now]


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
    table = table.replace_schema_metadata(notes | {"retracted": str(loads.retracted_ids(home))})
    path = folder / f"{issue_id}.parquet"
    with store.atomically(path) as scratch:
        pq.write_table(table, scratch, compression="zstd", write_page_checksum=True)
    return Issue(issue_id, path)


def require_may_issue(home: Home, as_of: datetime) -> None:
    """Refuse a time before the last issue, or one in the future if the home runs by the clock.

    Predictions only move forward, so one from the future would stop every night until then.
    """
    require_forward(home, as_of)
    if as_of > clock.now() + clock.SLACK and runs_by_the_clock(home):
        raise OffblockError(
            f"{clock.iso(as_of)} has not come yet, and this home runs by the clock. To look "
            "ahead, set OFFBLOCK_HOME to a new folder and load the same files there."
        )


def require_may_publish(home: Home, as_of: datetime) -> None:
    """Refuse to take a home in service back in time, which would drop all that came since."""
    is_collecting = any(pulls.root(home, simulated).exists() for simulated in (False, True))
    if is_collecting or any(map(_is_timely, issues(home, after=f"{as_of:%Y%m}")[-1:])):
        require_forward(home, as_of)
    last = next((entry for entry in ledger.recent(home) if not entry.is_as_of_given), None)
    if is_collecting and last and clock.iso(as_of) < last.as_of <= clock.iso(clock.now()):
        raise OffblockError(
            f"This home collects live data, and is published as of {last.as_of}. {TO_GO_BACK}"
        )


def runs_by_the_clock(home: Home) -> bool:
    """Whether the home is in live use, and not only run at given as-of times.

    The records are asked as well as the ledger, so that a home restored from them alone is guarded.
    """
    return (
        not all(entry.is_as_of_given for entry in ledger.recent(home))
        or pulls.root(home, is_simulated=False).exists()
        or any(map(_is_timely, issues(home)[-RECENT_ISSUES:]))
    )


def _is_timely(issue: Issue) -> bool:
    return -clock.SLACK <= issue.written_at() - issue.as_of <= LONGEST_RUN


def require_forward(home: Home, as_of: datetime) -> None:
    """Refuse to predict from an earlier time than the home already has."""
    issued = issues(home, after=f"{as_of:%Y%m}")
    if issued and as_of < issued[-1].as_of:
        remedy = IF_AHEAD if ahead_of_the_clock(home) else TO_GO_BACK
        raise OffblockError(
            f"This home has issued predictions as of {clock.iso(issued[-1].as_of)}, and "
            f"{clock.iso(as_of)} is earlier. Issued predictions only move forward. {remedy}"
        )
