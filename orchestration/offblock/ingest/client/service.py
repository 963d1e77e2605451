"""What a service supplies to the collector."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar
from urllib.parse import urlsplit

from pydantic import field_validator

from offblock.base.airports import Airport
from offblock.base.settings import Section
from offblock.ingest.parsing.rows import Row
from offblock.records.pulls import StoredPull

if TYPE_CHECKING:
    from offblock.ingest.client.session import Session

# The requests of one round of a live feed are spread over at most this long.
ROUND_SECONDS = 30


class SourceSettings(Section):
    enabled: bool = False
    base_url: str
    ca_bundle: Path | None = None

    @field_validator("base_url")
    @classmethod
    def _plain_address(cls, url: str) -> str:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("not an http or https address")
        if parts.username or parts.query:
            raise ValueError("must hold no password or query; secrets go in the environment")
        return url.rstrip("/")


def is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in ("127.0.0.1", "::1", "localhost")


def require_tls(url: str) -> str:
    """Refuse an address that would carry a secret in the clear."""
    if urlsplit(url).scheme != "https" and not is_loopback(url):
        raise ValueError("must be https, because a secret is sent to it")
    return url


@dataclass(frozen=True)
class Want:
    """Something to pull. It is pulled again `every` so often, or else only until complete."""

    subject: str
    every: timedelta | None
    direction: str = ""
    day: date | None = None
    retry_after: timedelta = timedelta(minutes=2)
    """The wait after a first failure. It doubles with each further one."""
    is_heartbeat: bool = False
    """The pull by which gaps are judged."""


class Observation(str):
    """A line of a probe that tells what a reply holds, and names no fault."""


S = TypeVar("S", bound=SourceSettings)


class Service(Generic[S]):
    name: str
    order: int
    title: str
    terms: str
    table: str
    """The raw table that it feeds."""
    settings_model: type[S]
    secrets: tuple[str, ...] = ()
    """The environment variables that it needs."""
    only_airport: str | None = None
    attempts = 3
    is_live_feed = False
    """What a poll misses is never served again, so a failure puts off no later poll."""

    def pause_seconds(self, options: S, airports: int) -> float:
        """How long to wait between two requests."""
        return 1

    def period(self, options: S) -> timedelta:
        """How often it is normally pulled."""
        raise NotImplementedError

    def wanted(self, options: S, airport: Airport, now: datetime) -> Iterator[Want]:
        """The pulls that should exist by now, the most urgent first."""
        raise NotImplementedError

    def fetch(self, session: "Session", options: S, want: Want) -> None:
        """Make the requests. Returning means that the pull is complete."""
        raise NotImplementedError

    def rows(self, pull: StoredPull, options: S, memory: dict[object, object]) -> list[Row]:
        """Parse a pull's 200 replies. `memory` lasts for a batch, to drop what is only repeated."""
        raise NotImplementedError

    def reading_options(self, options: S) -> list[object]:
        """The settings that `rows` depends on. Stored replies are read again if they change."""
        return []

    def probe(self, session: "Session", options: S) -> list[str]:
        """Make as few requests as will do, and name each difference from the contract."""
        raise NotImplementedError

    def wants_contact(self, options: S) -> bool:
        return False

    def monthly_requests(self, options: S) -> int | None:
        return None
