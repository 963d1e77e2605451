"""Tells a quiet feed from late flights. With no reports, every flight that falls due would look
overdue, so the board then forecasts from the time that the airport was last heard."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import duckdb

from offblock.base import airports
from offblock.products.core.forecast_airports import Airport
from offblock.warehouse.connection import Connection, records, scalar

LONGEST_PAUSE = timedelta(minutes=20)
# A file does not say when it ends, and one or two flights may really be late with nothing else due.
FEWEST_UNREPORTED = 3
# Older than any schedule that the board could rest on.
LOOKBACK = timedelta(days=300)

IN_REACH = "flight_date between $3 and $4::date + 3"
OWN_FLIGHTS = f"""from facts.fct_schedules
    where $1 in (origin, destination) and is_simulated = $2 and {IN_REACH}"""
REPORTS = " union all ".join(
    f"select flight_id, known_at from facts.fct_{name} where {IN_REACH}"
    for name in ("departures", "arrivals", "flight_updates")
)


@dataclass(frozen=True)
class Feed:
    airport: str
    last_heard_at: datetime | None
    is_quiet: bool

    @property
    def words(self) -> str:
        assert self.last_heard_at
        local = self.last_heard_at.astimezone(ZoneInfo(airports.find(self.airport).time_zone))
        return f"the feed has been quiet since {local:%a %d %b %H:%M}"

    @property
    def notice(self) -> str:
        return f"At {self.airport} {self.words}, so the forecasts rest on what was known then."


def hear(con: Connection, chosen: Sequence[Airport], as_of: datetime) -> list[Feed]:
    """`con` is to the work file."""
    return [_hear(con, airport, as_of) for airport in chosen]


def published(con: Connection) -> list[Feed]:
    """Empty if the published file is from before there was such a mart."""
    with suppress(duckdb.CatalogException):
        return [Feed(**row) for row in records(con, "from marts.delay_feeds order by airport")]
    return []


def cutoffs(feeds: Sequence[Feed]) -> dict[str, datetime]:
    return {f.airport: f.last_heard_at for f in feeds if f.is_quiet and f.last_heard_at}


def _hear(con: Connection, airport: Airport, as_of: datetime) -> Feed:
    from offblock.ingest.sources import all_services

    own = airport.iata, airport.is_simulated
    reported = f"""select max(known_at) from ({REPORTS}) semi join ({OWN_FLIGHTS}) using (flight_id)
        where known_at <= $4"""
    days = (as_of.date() - each for each in (timedelta(3), LOOKBACK))
    heard = next(filter(None, (scalar(con, reported, *own, day, as_of) for day in days)), None)
    polled = scalar(
        con,
        """select max(finished_at) from raw.pulls
        where airport = ? and is_simulated = ? and outcome = 'complete' and source in ?
            and finished_at between ? and ?""",
        *own,
        [name for name, service in all_services().items() if service.table == "flight_polls"],
        heard or as_of - LOOKBACK,
        as_of,
    )
    if not (heard := polled or heard) or as_of - heard <= LONGEST_PAUSE:
        return Feed(airport.iata, heard, is_quiet=False)
    due = f"""select count(distinct flight_id) {OWN_FLIGHTS} and known_at <= $4
        and if(origin = $1, scheduled_departure_at, scheduled_arrival_at) between $5 and $4"""
    unreported = scalar(con, due, *own, heard.date() - timedelta(2), as_of, heard)
    return Feed(airport.iata, heard, unreported >= (1 if polled else FEWEST_UNREPORTED))
