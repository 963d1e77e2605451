"""Whether the BTS downloads have kept up."""

from datetime import datetime

from offblock.base import clock
from offblock.base.home import Home
from offblock.ingest import bts
from offblock.workflows.health import Line


def lines(home: Home, as_of: datetime | None) -> list[Line]:
    if not bts.settings_of(home).enabled:
        return []
    today = (as_of or clock.now()).date()
    overdue = [month for month in bts.missing_months(home, today) if today - month > bts.LATEST]
    if not overdue:
        return [Line("bts", "ok", "Every month that should be out is loaded.")]
    months = ", ".join(f"{month:%Y-%m}" for month in overdue)
    return [Line("bts", "behind", f"Not loaded: {months}. Try `offblock download`.", True)]
