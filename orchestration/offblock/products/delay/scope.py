"""Which airports, days and lead times the delay models work on."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from pydantic import Field

from offblock.base import airports, settings
from offblock.base.home import Home
from offblock.lifecycle.models import registry
from offblock.warehouse import tables, work
from offblock.warehouse.connection import Connection, scalar
from offblock.warehouse.run import Run

TASK = "delay"
# Training sees each flight once in each range, so the model is calibrated at any lead time.
TRAINING_HORIZONS = {
    "under 1 h": (0, 59),
    "1 to 3 h": (60, 199),
    "3 to 12 h": (200, 719),
    "over 12 h": (720, 2879),
}
# No feature reads a flight dated further back than this from its own.
LOOKBACK_DAYS = 64
# A flight's earliest cutoff falls at most this many days before its date, in any time zone.
DAYS_AHEAD = 3
DOMINANT_SHARE = 0.9
FEATURE_MARTS = ("marts.delay_features", "marts.delay_inbounds")


class DelaySettings(settings.Section):
    training_days: int = Field(180, ge=7, le=730)


@dataclass(frozen=True)
class Airport:
    iata: str
    is_simulated: bool

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(airports.find(self.iata).time_zone)

    @property
    def scope(self) -> str:
        """Its name in the registry. A model of simulated flights never serves real ones."""
        return f"{self.iata}-simulated" if self.is_simulated else self.iata

    def today(self, as_of: datetime) -> date:
        return as_of.astimezone(self.zone).date()

    def start_of(self, day: date) -> datetime:
        return datetime.combine(day, time(), self.zone)


def forecast_airports(run: Run, con: Connection) -> list[Airport]:
    """Those asked for, in the settings or forecast before, that have departures.

    If none is named, an airport that nearly every loaded flight touches is the one meant.
    """
    before = (scope.partition("-")[0] for scope in registry.champions(run.home, TASK))
    named = {*run.airports, *run.settings.airports, *before} or _dominant(con)
    return with_departures(con, named)


def with_departures(con: Connection, codes: Iterable[str]) -> list[Airport]:
    query = """select origin, bool_and(is_simulated) from facts.fct_schedules
        where origin in ? and scheduled_departure_at is not null group by origin order by origin"""
    return [Airport(*row) for row in con.execute(query, [["", *codes]]).fetchall()]


def busiest_airport(con: Connection) -> str | None:
    query = """select origin from facts.fct_schedules where scheduled_departure_at is not null
        group by origin order by count(*) desc, origin limit 1"""
    busiest: str | None = scalar(con, query)
    return busiest


def _dominant(con: Connection) -> set[str]:
    busiest = busiest_airport(con)
    query = "select avg((? in (origin, destination))::int) from facts.fct_schedules"
    return {busiest} if busiest and scalar(con, query, busiest) >= DOMINANT_SHARE else set()


def first_training_day(home: Home, as_of: datetime) -> date:
    return as_of.date() - timedelta(settings.section(home, TASK, DelaySettings).training_days)


def ask(
    con: Connection,
    chosen: Sequence[Airport],
    first_day: date,
    horizons: Mapping[str, tuple[int, int]],
    board_as_of: datetime | None = None,
) -> None:
    """Fill the control tables from which `delay_requests` and `delay_labels` are built."""
    rows = [
        {
            "airport": airport.iata,
            "is_simulated": airport.is_simulated,
            "first_date": first_day,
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
        work.add_holidays(con, airports.find(airport.iata).country)
