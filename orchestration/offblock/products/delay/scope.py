"""Which airports, days and lead times the delay models work on."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta

from pydantic import Field

from offblock.base import airports, clock, settings
from offblock.base.home import Home
from offblock.products.core.forecast_airports import Airport
from offblock.warehouse import declarations, reference, tables
from offblock.warehouse.connection import Connection
from offblock.warehouse.features import Features
from offblock.warehouse.run import Run

TASK = "delay"
# Training sees each flight once in each range, so the model is calibrated at any lead time.
TRAINING_HORIZONS = {
    "under 1 h": (0, 59),
    "1 to 3 h": (60, 199),
    "3 to 12 h": (200, 719),
    "over 12 h": (720, 2879),
}
# A flight's earliest cutoff falls at most this many days before its date, in any time zone.
DAYS_AHEAD = 3
INBOUNDS = "marts.delay_inbounds"


class DelaySettings(settings.Section):
    training_days: int = Field(180, ge=7, le=730)


def features(run: Run) -> Features:
    return Features.of(run.project, "delay_features")


def days_read_by(day: date) -> list[date]:
    """The flight dates that the features of a day's flights can depend on."""
    windows = declarations.variables()
    history = sum(windows[f"delay_{name}_days"] for name in ("history", "settling", "timetable"))
    first = day - timedelta(DAYS_AHEAD + history + 1)
    return clock.days_between(first, day + timedelta(windows["delay_lookahead_days"]))


def first_training_day(home: Home, as_of: datetime) -> date:
    return as_of.date() - timedelta(settings.section(home, TASK, DelaySettings).training_days)


def ask(
    con: Connection,
    chosen: Sequence[Airport],
    first_day: date,
    horizons: Mapping[str, tuple[int, int]],
    board_as_of: datetime | None = None,
    board_cutoffs: Mapping[str, datetime] | None = None,
) -> None:
    """Fill the control tables from which `delay_requests` and `delay_labels` are built."""
    rows = [
        {
            "airport": airport.iata,
            "is_simulated": airport.is_simulated,
            "first_date": first_day,
            "board_cutoff_at": (board_cutoffs or {}).get(airport.iata, board_as_of),
            "board_ends_at": board_as_of
            and airport.start_of(airport.today(board_as_of) + timedelta(2)).isoformat(),
        }
        for airport in chosen
    ]
    tables.write(con, "control.delay_airports", rows)
    ranges = [
        {"lead_time": name, "least_minutes": least, "most_minutes": most}
        for name, (least, most) in horizons.items()
    ]
    tables.write(con, "control.delay_horizons", ranges)


def add_holidays(con: Connection, chosen: Iterable[Airport]) -> None:
    for airport in chosen:
        reference.add_holidays(con, airports.find(airport.iata).country)
