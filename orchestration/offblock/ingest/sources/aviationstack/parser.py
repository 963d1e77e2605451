"""Reads aviationstack's replies, whose times are wall clocks wrongly marked as UTC."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any

from pydantic import Field

from offblock.base import airports
from offblock.ingest.client.http import FetchError
from offblock.ingest.parsing import callsigns, contracts
from offblock.ingest.parsing.contracts import Contract, MaybeWallClock, Text
from offblock.ingest.parsing.rows import Row, set_aside
from offblock.records.pulls import StoredPull

STATUSES = {"scheduled": "open", "active": "open", "incident": "open"}
STATUSES |= {name: name for name in ("landed", "cancelled", "diverted")}
RUNWAY_COLUMNS = {"departure": "take_off_local", "arrival": "landing_local"}


class End(Contract):
    iata: Text = None
    icao: Text = None
    gate: Text = None
    delay: int | None = Field(None, ge=-1440, le=14400)
    scheduled: MaybeWallClock = None
    estimated: MaybeWallClock = None
    actual: MaybeWallClock = None
    """On the runway, despite its name."""

    @property
    def airport(self) -> str | None:
        """Its IATA code. That beats the ICAO code, which for IST has been the old airport's."""
        return (
            self.iata.upper()
            if self.iata
            else airports.iata_by_icao().get((self.icao or "").upper())
        )


class Operator(Contract):
    flight_iata: Text = None
    flight_icao: Text = None


class Designator(Contract):
    iata: Text = None
    icao: Text = None
    codeshared: Operator | None = None


class Aircraft(Contract):
    registration: Text = None
    icao: Text = None


class Flight(Contract):
    flight_date: date | None = None
    flight_status: Text = None
    flight: Designator
    departure: End
    arrival: End
    aircraft: Aircraft | None = None


class Pagination(Contract):
    total: int


class Page(Contract):
    pagination: Pagination
    data: list[Any]


def rows(pull: StoredPull) -> list[Row]:
    aside: list[Row] = []
    flights: list[Flight] = []
    for reply in pull.replies:
        with suppress(FetchError):
            flights += contracts.valid(Flight, contracts.parse(Page, reply.body).data, aside)
    shared = {
        "source": pull.source,
        "pull_id": pull.pull_id,
        # What its delays mean is judged from the whole pull, so every row dates from its end.
        "received_at": pull.finished_at,
        **{
            f"has_{end}_gate_delays": has_gate_delays([getattr(f, end) for f in flights])
            for end in RUNWAY_COLUMNS
        },
    }
    direction = pull.subject.removesuffix("s")
    # The operator's own row, and the one that knows most, goes last and wins.
    flights.sort(key=lambda f: (f.flight.codeshared is None, f.departure.actual is not None))
    distinct: dict[object, Row] = {}
    for row in (_row(flight, direction) for flight in flights):
        if "problem" in row:
            aside.append(row)
        else:
            key = ("carrier", "flight_number", "origin", "destination", "listed_local")
            distinct[tuple(row[name] for name in key)] = row | shared
    is_marked = any(flight.flight.codeshared for flight in flights)
    operated = [*distinct.values()] if is_marked else [*_operators([*distinct.values()])]
    return _with_ids(operated) + aside


def has_gate_delays(ends: Sequence[End]) -> bool:
    """Whether `delay` is measured at the gate. In some periods it just repeats the runway time."""
    pairs = [
        (end.delay, (end.actual - end.scheduled) / timedelta(minutes=1))
        for end in ends
        if end.actual and end.scheduled and end.delay is not None
    ]
    return sum(abs(delay - runway) <= 1 for delay, runway in pairs) < len(pairs) / 2


def _row(flight: Flight, direction: str) -> Row:
    operator = flight.flight.codeshared
    iata = operator.flight_iata if operator else flight.flight.iata
    identity = callsigns.identify(operator.flight_icao if operator else flight.flight.icao)
    carrier, number = contracts.split_flight(iata or identity["callsign"])
    listed: datetime | None = getattr(flight, direction).scheduled
    origin, destination = flight.departure.airport, flight.arrival.airport
    if not (carrier and listed and origin and destination):
        return set_aside("no airline, scheduled time or known airport", flight)
    row: Row = {
        "direction": direction,
        "listed_local": listed,
        "listed_date": listed.date(),
        "provider_id": str(flight.flight_date or (flight.departure.scheduled or listed).date()),
        "carrier": callsigns.carrier(carrier) or carrier,
        "flight_number": number,
        "callsign": identity["callsign"],
        "origin": origin,
        "destination": destination,
        "status": STATUSES.get(flight.flight_status or ""),
        "tail_number": flight.aircraft and flight.aircraft.registration,
        "aircraft_type": flight.aircraft and flight.aircraft.icao,
    }
    for name, runway in RUNWAY_COLUMNS.items():
        end: End = getattr(flight, name)
        row |= {
            f"scheduled_{name}_local": end.scheduled,
            f"estimated_{name}_local": end.estimated,
            runway: end.actual,
            f"{name}_delay_minutes": end.delay,
            f"{name}_gate": end.gate,
        }
    return row


def _operators(listed: Sequence[Row]) -> Iterator[Row]:
    """Drop the codeshares from a listing that marks none.

    Rows that share a route and every time are one flight, flown by the airline with the most rows.
    """
    sizes = Counter(row["carrier"] for row in listed)
    twins = defaultdict(list)
    same = ("origin", "destination", "scheduled_departure_local", "scheduled_arrival_local")
    for row in listed:
        twins[tuple(row[name] for name in (*same, "take_off_local"))].append(row)
    for group in twins.values():
        # Marketing numbers are high ones.
        operator = min(
            group, key=lambda r: (-sizes[r["carrier"]], (r["flight_number"] or "").zfill(6))
        )
        yield from (row for row in group if row["carrier"] == operator["carrier"])


def _with_ids(listed: list[Row]) -> list[Row]:
    """Make each `provider_id` unique, by adding to the date a count of that number's flights."""
    counts = Counter[object]()
    for row in sorted(listed, key=lambda row: row["listed_local"]):
        names = ("provider_id", "carrier", "flight_number", "origin", "destination")
        counts[key := tuple(row[name] for name in names)] += 1
        row["provider_id"] += f"#{counts[key] if row['flight_number'] else row['listed_local']}"
    return listed
