"""Reads the replies of Istanbul Airport's flight board."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, Literal
from zoneinfo import ZoneInfo

from pydantic import Field

from offblock.ingest.client.http import FetchError
from offblock.ingest.parsing import contracts
from offblock.ingest.parsing.contracts import CamelContract, MaybeWallClock, Text, WallClock
from offblock.ingest.parsing.rows import Row, set_aside
from offblock.records.pulls import StoredPull

ZONE = ZoneInfo("Europe/Istanbul")
# Each status with the board's codes and texts for it.
STATUSES = {
    "open": (
        *("sct", "ear", "dly", "chk", "gto", "brd", "fbr", "gtc", "on time", "early", "delayed"),
        *("check-in", "gate open", "proceed to gate", "boarding", "last call", "gate closing"),
    ),
    "gate_closed": ("gate closed",),
    "departed": ("dep", "departed"),
    "landed": ("lan", "landed"),
    "cancelled": ("cnl", "cancelled"),
    "diverted": ("dvr", "diverted"),
}
STATUS_BY_WORD = {word: status for status, words in STATUSES.items() for word in words}


class Flight(CamelContract):
    id: int
    flight_number: str
    from_city_code: str = Field(pattern="^[A-Z]{3}$")
    to_city_code: str = Field(pattern="^[A-Z]{3}$")
    scheduled_datetime: WallClock
    estimated_datetime: MaybeWallClock = None
    gate: Text = None
    codeshare: list[Text] | None = None
    remark: Text = None
    remark_code: Text = None

    @property
    def direction(self) -> str:
        return "departure" if self.from_city_code == "IST" else "arrival"

    def status(self, mapped: Mapping[str, str]) -> str | None:
        """Its status, by the user's `mapped` words or else by ours. The text beats the code."""
        words = [word.lower() for word in (self.remark, self.remark_code) if word]
        readings = (known.get(word) for known in (mapped, STATUS_BY_WORD) for word in words)
        return next(filter(None, readings), None)


class _Data(CamelContract):
    flights: list[Any]


class Listing(CamelContract):
    data: _Data
    show_more_flights_btn: bool | None = None
    new_start_date: Text = None


class Page(CamelContract):
    status: Literal[True]
    result: Listing


def rows(pull: StoredPull, mapped: Mapping[str, str], memory: dict[object, object]) -> list[Row]:
    """One row per flight, from its last page, unless it only repeats what `memory` holds."""
    aside: list[Row] = []
    latest: dict[int, tuple[Flight, datetime]] = {}
    for reply in pull.replies:
        with suppress(FetchError):
            entries = contracts.parse(Page, reply.body).result.data.flights
            for flight in contracts.valid(Flight, entries, aside):
                latest[flight.id] = flight, reply.received_at
    flights = [flight for flight, _ in latest.values()]
    marketed = marketing_rows(flights)
    listings = Counter((f.flight_number, f.scheduled_datetime.date()) for f in flights)
    found = []
    for flight, received_at in latest.values():
        # The facts judge a departure by its age, in tens of minutes up to an hour.
        age = local(received_at) - (flight.estimated_datetime or flight.scheduled_datetime)
        seen = flight, min(max(age // timedelta(minutes=10), -1), 6)
        is_repeat = listings[flight.flight_number, flight.scheduled_datetime.date()] > 1
        is_changed = memory.get(flight.id) != seen or is_repeat
        memory[flight.id] = seen
        if is_changed and flight.id not in marketed:
            found.append(_row(flight, flight.status(mapped), pull, received_at))
    return found + aside


def marketing_rows(flights: list[Flight]) -> set[int]:
    """The ids of rows that another row names as its codeshare. Of two such, the first stands."""
    ids = {(contracts.split_flight(f.flight_number), f.scheduled_datetime): f.id for f in flights}
    marketed: set[int] = set()
    for flight in flights:
        if flight.id not in marketed:
            names = (contracts.split_flight(number) for number in flight.codeshare or ())
            partners = {ids.get((name, flight.scheduled_datetime), flight.id) for name in names}
            marketed |= partners - {flight.id}
    return marketed


def _row(flight: Flight, status: str | None, pull: StoredPull, received_at: datetime) -> Row:
    carrier, number = contracts.split_flight(flight.flight_number)
    if not carrier or "IST" not in (flight.from_city_code, flight.to_city_code):
        return set_aside("no flight number, or neither end is IST", flight)
    end = flight.direction
    return {
        "source": pull.source,
        "pull_id": pull.pull_id,
        "received_at": received_at,
        "direction": end,
        "listed_date": flight.scheduled_datetime.date(),
        "provider_id": str(flight.id),
        "carrier": carrier,
        "flight_number": number,
        "origin": flight.from_city_code,
        "destination": flight.to_city_code,
        "status": status,
        f"scheduled_{end}_local": flight.scheduled_datetime,
        f"estimated_{end}_local": flight.estimated_datetime,
        f"{end}_gate": flight.gate,
    }


def local(instant: datetime) -> datetime:
    return instant.astimezone(ZONE).replace(tzinfo=None)
