"""Which days and flights the booking-time model learns from."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from pydantic import Field

from offblock import clock, settings
from offblock.home import Home
from offblock.warehouse import tables
from offblock.warehouse.connection import Connection, scalar

TASK = "booking_time"
SCOPE = "all"
# BTS publishes a month about six weeks after its end. By then the newest flight on hand, the
# last of the month before, is two and a half months old.
PUBLICATION_LAG_DAYS = 75
LONGEST_EMBARGO_DAYS = 300
# These two repeat figures of the SQL: when a day's labels close, and how far before a cutoff a
# feature can read.
LABELS_CLOSE_DAYS = 4
LOOKBACK_DAYS = 70
SERVICE_DAYS = 7
YOUNG_DAYS = 28
HAS_ARRIVED = """not is_simulated and is_late_arrival is not null
    and scheduled_departure_at is not null"""


class BookingTimeSettings(settings.Section):
    embargo_days: int = Field(PUBLICATION_LAG_DAYS, ge=1, le=LONGEST_EMBARGO_DAYS)
    training_days: int = Field(400, ge=7, le=3660)
    most_training_rows: int = Field(500_000, ge=1000)


def settings_of(home: Home) -> BookingTimeSettings:
    return settings.section(home, TASK, BookingTimeSettings)


@dataclass(frozen=True)
class Wanted:
    """A row of `control.booking_time_days`."""

    day: date
    embargo_days: int
    one_in: int = 1
    services_cutoff_at: str | None = None


def last_training_day(con: Connection, as_of: datetime) -> date:
    """The last day with arrivals. While they are still coming in, the last whole month's end, so
    that the model is retrained monthly, as BTS publishes, and not every night."""
    query = f"select min(flight_date), max(flight_date) from marts.flights where {HAS_ARRIVED}"
    first, last = con.execute(query).fetchall()[0]
    closed = as_of.date() - timedelta(LABELS_CLOSE_DAYS)
    if last <= closed:
        return date.fromordinal(last.toordinal())
    month_end = (closed + timedelta(1)).replace(day=1) - timedelta(1)
    return month_end if (month_end - first).days >= YOUNG_DAYS else closed


def training_days(con: Connection, chosen: BookingTimeSettings, last: date) -> list[Wanted]:
    """The window that ends on `last`. Its sample halves until it fits, and so seldom changes."""
    first = last - timedelta(chosen.training_days - 1)
    query = """select count(*) from facts.fct_schedules where flight_date between ? and ?
        and not is_simulated and scheduled_departure_at < scheduled_arrival_at"""
    excess = max(scalar(con, query, first, last) - 1, 0) // chosen.most_training_rows
    return [
        Wanted(day, chosen.embargo_days, 2 ** excess.bit_length())
        for day in clock.days_between(first, last)
    ]


def ask(con: Connection, wanted: Iterable[Wanted]) -> None:
    """Fill the control table from which the requests and labels are built."""
    tables.write(con, "control.booking_time_days", [vars(each) for each in wanted])
