"""Which days and flights the booking-time model learns from."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from pydantic import Field

from offblock.base import clock, settings
from offblock.base.home import Home
from offblock.warehouse import declarations, tables
from offblock.warehouse.connection import Connection, scalar

TASK = "booking_time"
SCOPE = "all"
# BTS publishes a month about six weeks after its end. By then the newest flight on hand, the
# last of the month before, is two and a half months old.
PUBLICATION_LAG_DAYS = 75
LONGEST_EMBARGO_DAYS = 300
SERVICE_DAYS = 7
YOUNG_DAYS = 28
HAS_ARRIVED = """not is_simulated and is_late_arrival is not null
    and scheduled_departure_at is not null"""
TIMETABLE = "facts.fct_schedules where is_timetabled"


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


def arrival_day(con: Connection, *, is_last: bool = True) -> date | None:
    """The last or first day on which a flight of the timetable has arrived.

    The two tables take turns to skip the days that they lack, so only single days are joined.
    """
    arrived = f"marts.flights where {HAS_ARRIVED}"
    day, step, beyond, order = (
        (date.max, -1, "<=", "desc") if is_last else (date.min, 1, ">=", "asc")
    )
    nearest = f"and flight_date {beyond} ? order by flight_date {order} limit 1"
    in_both = f"""select true from {arrived} and flight_date = $1
        and flight_id in (select flight_id from {TIMETABLE} and flight_date = $1) limit 1"""
    while True:
        for rows in (arrived, TIMETABLE):
            if not (day := scalar(con, f"select flight_date from {rows} {nearest}", day)):
                return None
        if scalar(con, in_both, day):
            return day
        day += timedelta(step)


def last_training_day(con: Connection, as_of: datetime) -> date:
    """The last day with arrivals. While they are still coming in, the last whole month's end, so
    that the model is retrained monthly, as BTS publishes, and not every night."""
    closed = as_of.date() - timedelta(declarations.variables()["booking_time_label_days"])
    if (last := arrival_day(con) or closed) <= closed:
        return last
    first = arrival_day(con, is_last=False) or last
    month_end = (closed + timedelta(1)).replace(day=1) - timedelta(1)
    return month_end if (month_end - first).days >= YOUNG_DAYS else closed


def training_days(con: Connection, chosen: BookingTimeSettings, last: date) -> list[Wanted]:
    """The window that ends on `last`. Its sample halves until it fits, and so seldom changes."""
    first = last - timedelta(chosen.training_days - 1)
    query = f"select count(*) from {TIMETABLE} and flight_date between ? and ?"
    excess = max(scalar(con, query, first, last) - 1, 0) // chosen.most_training_rows
    return [
        Wanted(day, chosen.embargo_days, 2 ** excess.bit_length())
        for day in clock.days_between(first, last)
    ]


def ask(con: Connection, wanted: Iterable[Wanted]) -> None:
    """Fill the control table from which the requests and labels are built."""
    tables.write(con, "control.booking_time_days", [vars(each) for each in wanted])
