"""The airports being forecast. Their sources are monitored, and each has a delay model."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from offblock.base import airports
from offblock.lifecycle.models import registry
from offblock.warehouse.connection import Connection, scalar
from offblock.warehouse.run import Run

DEPARTURES = """facts.fct_schedules
    where coalesce(scheduled_departure_at, assumed_departure_at) is not null"""
DOMINANT_SHARE = 0.9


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
    before = (scope.partition("-")[0] for scope in registry.champions(run.home, "delay"))
    named = {*run.airports, *run.settings.airports, *before} or _dominant(con)
    return with_departures(con, named)


def with_departures(con: Connection, codes: Iterable[str]) -> list[Airport]:
    query = f"""select origin, bool_and(is_simulated) from {DEPARTURES} and origin in ?
        group by origin order by origin"""
    return [Airport(*row) for row in con.execute(query, [["", *codes]]).fetchall()]


def busiest_airport(con: Connection) -> str | None:
    query = (
        f"select origin from {DEPARTURES} group by origin order by count(*) desc, origin limit 1"
    )
    busiest: str | None = scalar(con, query)
    return busiest


def _dominant(con: Connection) -> set[str]:
    busiest = busiest_airport(con)
    query = "select avg((? in (origin, destination))::int) from facts.fct_schedules"
    return {busiest} if busiest and scalar(con, query, busiest) >= DOMINANT_SHARE else set()
