"""Virtual Radar Server's table of each callsign's route, as it stands on each day.

It lists the whole world, so only the lines that name the airport are stored.
"""

import csv
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

from offblock.base import airports, clock
from offblock.base.airports import Airport
from offblock.ingest.client.http import FetchError, Reply
from offblock.ingest.client.service import Observation, Service, SourceSettings, Want
from offblock.ingest.client.session import Session
from offblock.ingest.parsing import callsigns
from offblock.ingest.parsing.rows import Row
from offblock.records.pulls import StoredPull

PATH = "/routes.csv.gz"
COLUMNS = ("Callsign", "AirportCodes")
MAX_TABLE_BYTES = 256 * 2**20
OLDEST_TABLE_DAYS = 14


class Settings(SourceSettings):
    base_url: str = "https://vrs-standing-data.adsb.lol"


class CallsignRoutes(Service[Settings]):
    name = "callsign_routes"
    order = 7
    title = "Each callsign's route, which lets live ADS-B find its flights from the first day."
    terms = "Virtual Radar Server's standing data, CC0."
    table = "callsign_routes"
    settings_model = Settings

    def period(self, options: Settings) -> timedelta:
        return timedelta(days=1)

    def wanted(self, options: Settings, airport: Airport, now: datetime) -> Iterator[Want]:
        yield Want("routes", self.period(options), retry_after=timedelta(hours=1))

    def fetch(self, session: Session, options: Settings, want: Want) -> None:
        text, made_at = _own_lines(session, options)
        session.keep({"url": options.base_url + PATH, "made": clock.iso(made_at)}, text.encode())

    def rows(self, pull: StoredPull, options: Settings, memory: dict[object, object]) -> list[Row]:
        airport = airports.find(pull.airport)
        return [
            {
                "received_at": reply.received_at,
                "made_at": datetime.fromisoformat(reply.request["made"]),
                "airport": airport.iata,
                "direction": direction,
                "callsign": callsign,
                "far_airports": far,
            }
            for reply in pull.replies
            for (callsign, direction), far in _routes(reply.body, airport).items()
        ]

    def probe(self, session: Session, options: Settings) -> list[str]:
        text, made_at = _own_lines(session, options)
        code, count = session.airport.iata, len(_routes(text, session.airport))
        found = [Observation(f"routes: {count:,} to or from {code}, as of {made_at:%Y-%m-%d}")]
        faults = [] if count else [f"AirportCodes: no route names {session.airport.icao}"]
        if (age := (clock.now() - made_at).days) > OLDEST_TABLE_DAYS:
            faults.append(f"Last-Modified: the table is {age} days old")
        return [*found, *faults]


def _own_lines(session: Session, options: Settings) -> tuple[str, datetime]:
    """The header and the airport's lines, and when the table was made."""
    url = options.base_url + PATH
    if url not in session.shared_replies:
        session.shared_replies[url] = session.ask(url, is_kept=False)
    reply = session.shared_replies[url]
    header, *lines = _unpacked(reply.body).decode("utf-8-sig", errors="replace").split("\n")
    if missing := [name for name in COLUMNS if name not in header.strip().split(",")]:
        raise FetchError(f"The reply differs from the contract: it has no column {missing[0]}.")
    own = (line for line in lines if session.airport.icao in line)
    return "\n".join([header, *own]), _made_at(reply)


def _unpacked(body: bytes) -> bytes:
    """The table's bytes. They come unpacked already if the server declares the compression."""
    if not body.startswith(b"\x1f\x8b"):
        return body
    try:
        table = gzip.GzipFile(fileobj=io.BytesIO(body)).read(MAX_TABLE_BYTES + 1)
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise FetchError("The reply is cut short, or damaged.") from None
    if len(table) > MAX_TABLE_BYTES:
        raise FetchError("The reply expands past the limit of 256 MiB.")
    return table


def _made_at(reply: Reply) -> datetime:
    """When the table last changed. A mirror that has stopped goes on serving last season's."""
    with suppress(KeyError, ValueError):
        stated = parsedate_to_datetime(reply.headers["Last-Modified"])
        return min(stated.replace(tzinfo=stated.tzinfo or UTC), clock.now())
    return clock.now()


def _routes(text: str, airport: Airport) -> dict[tuple[str, str], list[str]]:
    """By callsign and direction, the other airports. A board may name any stop of a route."""
    found, codes = {}, airports.iata_by_icao()
    for line in csv.DictReader(io.StringIO(text, newline=None), restval=""):
        stops = [codes.get(station) for station in line["AirportCodes"].strip().split("-")]
        if airport.iata not in stops or not (callsign := callsigns.normalise(line["Callsign"])):
            continue
        for direction, onward in ("departure", stops), ("arrival", stops[::-1]):
            beyond = onward[onward.index(airport.iata) :]
            if far := sorted({stop for stop in beyond if stop and stop != airport.iata}):
                found[callsign, direction] = far
    return found


SERVICE = CallsignRoutes()
