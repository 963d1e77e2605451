"""Past METARs from the Iowa Environmental Mesonet, a month at a time."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from pydantic import Field

from offblock.base import clock
from offblock.base.airports import Airport
from offblock.ingest.client.http import FetchError
from offblock.ingest.client.service import Service, SourceSettings, Want
from offblock.ingest.client.session import IncompleteError, NotReadyError, Session
from offblock.ingest.parsing import metars
from offblock.ingest.parsing.rows import Row
from offblock.records.pulls import StoredPull

# Corrections reach the archive days late.
RECENT_DAYS = 7


class Settings(SourceSettings):
    base_url: str = "https://mesonet.agron.iastate.edu"
    months: int = Field(2, ge=1, le=240, description="How far back to fill in.")


class Iowa(Service[Settings]):
    name = "iowa"
    order = 6
    title = "The Iowa Environmental Mesonet: past METARs, to fill in history and outages."
    terms = "public domain. Credit is appreciated."
    table = "metars"
    settings_model = Settings

    def pause_seconds(self, options: Settings, airports: int) -> float:
        return 1.5

    def period(self, options: Settings) -> timedelta:
        return timedelta(1)

    def wanted(self, options: Settings, airport: Airport, now: datetime) -> Iterator[Want]:
        wait = timedelta(hours=1)
        yield Want("last week", self.period(options), retry_after=wait, is_heartbeat=True)
        month = now.astimezone(UTC).date().replace(day=1)
        for _ in range(options.months):
            # An unfinished month is asked for weekly, which also fills in after a long outage.
            is_over = _next_month(month) + timedelta(RECENT_DAYS) <= now.date()
            subject = f"{month:%Y-%m}" if is_over else f"{month:%Y-%m} so far"
            yield Want(subject, None if is_over else timedelta(RECENT_DAYS), "", month, wait * 6)
            month = (month - timedelta(1)).replace(day=1)

    def fetch(self, session: Session, options: Settings, want: Want) -> None:
        today = clock.now().date()
        first = want.day or today - timedelta(RECENT_DAYS)
        body = _ask(
            session, options, first, _next_month(first) if want.day else today + timedelta(1)
        )
        # A month that is over stays empty, as before the station opened.
        if not _entries(body) and want.every:
            error = NotReadyError if first == today else IncompleteError
            raise error(f"The archive has no report of {session.airport.icao} from {first} on.")
        if not body.endswith("\n"):
            raise IncompleteError("The reply was cut short.")

    def rows(self, pull: StoredPull, options: Settings, memory: dict[object, object]) -> list[Row]:
        found = []
        for reply in pull.replies:
            with suppress(FetchError):
                for entry in _entries(reply.body):
                    row = metars.row(entry["metar"], entry["valid"])
                    found.append(row | {"pulled_at": reply.received_at})
        return found

    def probe(self, session: Session, options: Settings) -> list[str]:
        today = clock.now().date()
        if not (entries := _entries(_ask(session, options, today - timedelta(1), today))):
            return [f"{session.airport.icao} has no report for yesterday"]
        decoded = [metars.row(entry["metar"], entry["valid"]) for entry in entries]
        problems = [row["problem"] for row in decoded if "problem" in row]
        return [f"metar: {problems[0]}"] if len(problems) > len(entries) / 10 else []


def _ask(session: Session, options: Settings, first: date, end: date) -> str:
    params = {
        "station": session.airport.icao,
        "data": "metar",
        "sts": f"{first}T00:00:00Z",
        "ets": f"{end}T00:00:00Z",
        "tz": "UTC",
        "format": "onlycomma",
        # Only one report an hour is filed as routine. The half-hourly one counts as special.
        "report_type": [3, 4],
    }
    reply = session.ask(f"{options.base_url}/cgi-bin/request/asos.py", params)
    return reply.body.decode(errors="replace")


def _entries(body: str) -> list[dict[str, str]]:
    """The reply's whole lines. One that was cut short could pass for a shorter report."""
    table = csv.DictReader(body.split("\n")[:-1], quoting=csv.QUOTE_NONE)
    try:
        if missing := {"valid", "metar"} - set(table.fieldnames or ()):
            raise FetchError(f"The reply has no column {min(missing)}. It begins {body[:60]!r}.")
        return list(table)
    except csv.Error as error:
        raise FetchError(f"The reply is not a table: {error}") from None


def _next_month(month: date) -> date:
    return (month + timedelta(32)).replace(day=1)


SERVICE = Iowa()
