"""Live ADS-B from any readsb-style feed: adsb.lol, or your own receiver."""

import math
import statistics
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from pydantic import AliasChoices, Field

from offblock.base import airports, clock
from offblock.base.airports import Airport
from offblock.ingest.client.http import FetchError
from offblock.ingest.client.service import ROUND_SECONDS, Service, SourceSettings, Want
from offblock.ingest.client.session import IncompleteError, Session
from offblock.ingest.parsing import callsigns, contracts
from offblock.ingest.parsing.contracts import Contract, Text
from offblock.ingest.parsing.rows import Row
from offblock.records.pulls import StoredPull

RADIUS_NM = 15
HIGHEST_FT = 8000
OLDEST_FEED_SECONDS = 120
PUBLIC_FEED = "https://api.adsb.lol"
LONGEST_PAUSE_SECONDS = 10
STANDARD_HPA, FEET_PER_HPA = 1013.25, 27
# No pressure on record puts an altimeter further off than this.
LARGEST_CORRECTION_FT = 2000


class Settings(SourceSettings):
    base_url: str = PUBLIC_FEED
    path: str = Field(
        "/v2/point/{lat}/{lon}/{radius}",
        pattern=r"^/([^{}?]|\{(lat|lon|radius)\})*$",
        description="Your own receiver: /tar1090/data/aircraft.json",
    )
    every_seconds: int = Field(30, ge=15, le=60)


class Aircraft(Contract):
    hex: str
    type: Text = None
    flight: Text = None
    alt_baro: float | Literal["ground"] | None = None
    alt_geom: float | None = None
    nav_qnh: float | None = None
    baro_rate: float | None = None
    geom_rate: float | None = None
    lat: float | None = None
    lon: float | None = None
    seen_pos: float = Field(0, ge=0, le=86400)


class Feed(Contract):
    ac: list[Any] = Field(validation_alias=AliasChoices("ac", "aircraft"))
    now: float = Field(gt=1e9, lt=1e13)

    @property
    def seconds(self) -> float:
        """The feed's time in Unix seconds. adsb.lol counts milliseconds, and readsb seconds."""
        return self.now / 1000 if self.now > 1e11 else self.now


class Adsb(Service[Settings]):
    name = "adsb"
    order = 3
    title = "Live ADS-B from adsb.lol or your own readsb receiver: landings and take-offs."
    terms = "adsb.lol's data is under the ODbL 1.0: credit it, and share alike."
    table = "adsb_positions"
    settings_model = Settings
    attempts = 1  # The next poll is the retry.
    is_live_feed = True

    def pause_seconds(self, options: Settings, airports: int) -> float:
        """Spread the airports over a round. adsb.lol refuses most requests a second apart."""
        share = min(options.every_seconds, ROUND_SECONDS) / airports
        return min(max(share, 1), LONGEST_PAUSE_SECONDS)

    def wants_contact(self, options: Settings) -> bool:
        return options.base_url == PUBLIC_FEED

    def period(self, options: Settings) -> timedelta:
        return timedelta(seconds=options.every_seconds)

    def wanted(self, options: Settings, airport: Airport, now: datetime) -> Iterator[Want]:
        yield Want("positions", self.period(options), is_heartbeat=True)

    def fetch(self, session: Session, options: Settings, want: Want) -> None:
        contracts.require_mostly_valid(Aircraft, _feed(session, options).ac)

    def rows(self, pull: StoredPull, options: Settings, memory: dict[object, object]) -> list[Row]:
        airport = airports.find(pull.airport)
        found: list[Row] = []
        for reply in pull.replies:
            with suppress(FetchError):
                feed = contracts.parse(Feed, reply.body)
                made_at = min(reply.received_at, datetime.fromtimestamp(feed.seconds, UTC))
                seen = list(contracts.valid(Aircraft, feed.ac, found))
                runway_ft = _runway_altitude_ft(seen, airport)
                for aircraft in seen:
                    if row := _position(aircraft, airport, made_at, runway_ft):
                        # One report says that it is on the ground. Parked, it sends thousands.
                        was_down = memory.get(aircraft.hex)
                        memory[aircraft.hex] = is_down = row["height_ft"] is None
                        if not (was_down and is_down):
                            found.append(row | {"received_at": reply.received_at})
        return found

    def probe(self, session: Session, options: Settings) -> list[str]:
        always = ("flight", "alt_baro", "lat", "lon", "seen_pos")
        entries = _feed(session, options).ac
        return contracts.differences(Aircraft, entries, always if len(entries) > 3 else ())


def _feed(session: Session, options: Settings) -> Feed:
    airport = session.airport
    path = options.path.format(lat=airport.latitude, lon=airport.longitude, radius=RADIUS_NM)
    feed = contracts.parse(Feed, session.ask(options.base_url + path).body)
    if (age := clock.now().timestamp() - feed.seconds) > OLDEST_FEED_SECONDS:
        raise IncompleteError(f"The feed's `now` is {age / 60:,.0f} minutes old. Has it frozen?")
    return feed


def _runway_altitude_ft(seen: Sequence[Aircraft], airport: Airport) -> float:
    """The runway's pressure altitude, which is what aircraft report, and moves with the weather.

    It comes from the pressure that the low aircraft's pilots have set, or else from their satellite
    heights. The standard pressure may only mean that a pilot has changed over for the climb.
    """
    elevation_ft = airport.elevation_ft or 0
    low = [
        (aircraft, altitude)
        for aircraft in seen
        if isinstance(altitude := aircraft.alt_baro, float) and altitude < elevation_ft + HIGHEST_FT
    ]
    by_setting = [
        (STANDARD_HPA - aircraft.nav_qnh) * FEET_PER_HPA
        for aircraft, _ in low
        if aircraft.nav_qnh and abs(aircraft.nav_qnh - STANDARD_HPA) > 1
    ]
    by_satellite = [altitude - a.alt_geom for a, altitude in low if a.alt_geom is not None]
    for errors in by_setting, by_satellite:
        if credible := [error for error in errors if abs(error) <= LARGEST_CORRECTION_FT]:
            return elevation_ft + statistics.median(credible)
    return elevation_ft


def _position(
    aircraft: Aircraft, airport: Airport, made_at: datetime, runway_ft: float
) -> Row | None:
    is_vehicle = aircraft.hex.startswith("~") or aircraft.type == "adsb_icao_nt"
    if is_vehicle or aircraft.lat is None or aircraft.lon is None or aircraft.alt_baro is None:
        return None
    east = (aircraft.lon - airport.longitude) * math.cos(math.radians(airport.latitude))
    distance_nm = 60 * math.hypot(east, aircraft.lat - airport.latitude)
    height_ft = None if aircraft.alt_baro == "ground" else aircraft.alt_baro - runway_ft
    if distance_nm > RADIUS_NM or (height_ft or 0) > HIGHEST_FT:
        return None
    return {
        "airport": airport.iata,
        "aircraft_id": aircraft.hex.lower(),
        **callsigns.identify(aircraft.flight),
        "seen_at": made_at - timedelta(seconds=aircraft.seen_pos),
        "distance_nm": distance_nm,
        "height_ft": height_ft,
        "climb_fpm": aircraft.geom_rate if aircraft.baro_rate is None else aircraft.baro_rate,
    }


SERVICE = Adsb()
