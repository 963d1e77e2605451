"""Downloads BTS's monthly on-time zips. Each becomes a load, like a file that the user gave."""

import zipfile
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from offblock.base import clock, settings
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.ingest import files
from offblock.records import loads

if TYPE_CHECKING:
    from offblock.ingest.client.http import Client

FILE_STEM = "On_Time_Reporting_Carrier_On_Time_Performance_1987_present"
FIRST_MONTH = date(1987, 10, 1)
YEARS_WITHOUT_ZIPS = range(1990, 2000)
# No month has appeared sooner after its first day, and none should take longer.
SOONEST, LATEST = timedelta(55), timedelta(150)
MAX_ZIP_BYTES = 512 * 2**20

Status = Literal[
    "loaded", "unchanged", "before the series", "not offered as a zip", "not published yet",
    "not a zip", "failed",
]  # fmt: skip


class BtsSettings(settings.Section):
    enabled: bool = False
    months: int = Field(13, ge=1, le=600)
    """How many of the latest months to keep up with."""
    url: str = "https://transtats.bts.gov/PREZIP"
    ca_bundle: Path | None = None


@dataclass(frozen=True)
class Download:
    month: date
    status: Status
    note: str = ""
    receipt: files.Receipt | None = None

    def __str__(self) -> str:
        return f"{self.month:%Y-%m}: {self.status}. {self.note}".strip()

    @property
    def is_fault(self) -> bool:
        """Whether it needs attention.

        BTS may send a web page for a month that is not out yet, so that counts only once it is
        overdue.
        """
        is_overdue = clock.now().date() - self.month > LATEST
        return self.status == "failed" or (self.status == "not a zip" and is_overdue)


def settings_of(home: Home) -> BtsSettings:
    return settings.section(home, "bts", BtsSettings)


def require_enabled(home: Home) -> BtsSettings:
    if not (chosen := settings_of(home)).enabled:
        raise OffblockError(
            f"BTS downloads are off. Add `[bts]` and `enabled = true` to {home.settings_file}."
        )
    return chosen


def months_between(first: date, last: date) -> list[date]:
    numbers = range(first.year * 12 + first.month - 1, last.year * 12 + last.month)
    return [date(number // 12, number % 12 + 1, 1) for number in numbers]


def file_name(month: date) -> str:
    return f"{FILE_STEM}_{month.year}_{month.month}.zip"


def missing_months(home: Home, today: date) -> list[date]:
    """The latest months that were never loaded. A retracted one is not fetched again."""
    chosen = settings_of(home)
    if not chosen.enabled:
        return []
    have = {load.name for load in loads.history(home)}
    wanted = months_between(FIRST_MONTH, today - SOONEST)[-chosen.months :]
    return [m for m in wanted if file_name(m) not in have and m.year not in YEARS_WITHOUT_ZIPS]


def download(home: Home, month: date) -> Download:
    """Fetch and load one month. A reissued month is a new load, which wins over the old one."""
    chosen = require_enabled(home)
    if month < FIRST_MONTH:
        return Download(month, "before the series", "It starts in October 1987.")
    if month.year in YEARS_WITHOUT_ZIPS:
        remedy = "Export the 1990s from BTS's web form, and use `offblock load flights`."
        return Download(month, "not offered as a zip", remedy)
    if month >= clock.now().date().replace(day=1):
        return Download(month, "not published yet", "The month is not over.")
    home.warehouse.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(".tmp", ".download.", home.warehouse) as folder:
        try:
            return _fetch(home, chosen, month, Path(folder) / file_name(month))
        except OffblockError as error:
            return Download(month, "failed", _with_remedy(error))


def examine(home: Home) -> tuple[str, list[str]]:
    """For `doctor`: ask for the first bytes of a month that must be out, and store nothing."""
    chosen = settings_of(home)
    url = _url(chosen, clock.now().date() - LATEST)
    try:
        with _client(home, chosen) as client:
            reply = client.fetch(url, headers={"Range": "bytes=0-3"})
    except OffblockError as error:
        return "failed", [_with_remedy(error)]
    if reply.body.startswith(b"PK"):
        return "ok", []
    return "failed", [f"{url} answered {reply.status}, with no zip."]


def _with_remedy(error: OffblockError) -> str:
    is_tls = "certificate verify" in str(error)
    remedy = " Name a PEM file with the chain as `ca_bundle` in [bts]." if is_tls else ""
    return f"{error}{remedy}"


def _url(chosen: BtsSettings, month: date) -> str:
    return f"{chosen.url.rstrip('/')}/{file_name(month)}"


def _client(home: Home, chosen: BtsSettings) -> "Client":
    from offblock.ingest.client.http import Client, locate_bundle

    return Client(
        timeout_seconds=120,
        deadline_seconds=1800,
        max_bytes=MAX_ZIP_BYTES,
        ca_bundle=locate_bundle(home, chosen.ca_bundle),
        follow_redirects=True,
    )


def _fetch(home: Home, chosen: BtsSettings, month: date, path: Path) -> Download:
    with _client(home, chosen) as client:
        status = client.download(_url(chosen, month), path).status
    if status == 404 and clock.now().date() - month <= LATEST:
        return Download(month, "not published yet", "BTS takes six weeks or more.")
    if status != 200:
        return Download(month, "failed", f"The server answered {status}. Try again later.")
    if not zipfile.is_zipfile(path):
        cause = "The reply is a web page or cut short, so the month may not be published yet."
        return Download(month, "not a zip", cause)
    receipt = files.load(home, "flights", path, is_own=False)
    note = (
        f"{receipt.rows:,} rows, {receipt.set_aside.total():,} set aside "
        f"(load {receipt.load.load_id})."
    )
    return Download(month, "loaded" if receipt.is_new else "unchanged", note, receipt)
