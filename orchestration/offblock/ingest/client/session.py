"""One pull's requests. A reply is stored before anyone looks at it, and secrets never are."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any
from urllib.parse import quote_plus

from offblock.base import clock
from offblock.base.airports import Airport
from offblock.ingest.client.http import Client, FetchError, Reply
from offblock.records.pulls import Recorder

SIMULATED_HEADER = "X-Offblock-Simulated"


class IncompleteError(FetchError):
    """Something came, but not everything."""


class NotReadyError(FetchError):
    """The service does not have it yet."""


class RefusedError(FetchError):
    """The service said no, so it is left alone for a while."""

    def __init__(self, message: str, *, is_rate_limit: bool, seconds: int | None = None) -> None:
        super().__init__(message)
        self.is_rate_limit, self.seconds = is_rate_limit, seconds


@dataclass
class Session:
    client: Client
    airport: Airport
    is_simulated: bool
    recorder: Recorder | None = None
    last_complete_at: datetime | None = None
    requests_allowed: int | None = None
    """The most that `client` may have sent, by the monthly budget."""
    secrets: dict[str, str] = field(default_factory=dict)
    """Shared by the pulls of one round. Their values are blanked in all that is kept or shown."""
    shared_replies: dict[str, Reply] = field(default_factory=dict)
    """By address, for a service whose one reply serves all the pulls of a round."""

    def secret(self, name: str) -> str:
        if not (value := os.environ.get(name, "").strip()):
            raise FetchError(f"Set {name} in the environment of the collector.")
        self.secrets[name] = value
        return value

    def ask(
        self,
        url: str,
        params: Mapping[str, Any] | None = None,
        *,
        form: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        also_accept: tuple[int, ...] = (),
        is_kept: bool = True,
    ) -> Reply:
        """A reply with status 200, or one of `also_accept`. Any other raises."""
        if self.requests_allowed is not None and self.client.requests_sent >= self.requests_allowed:
            raise IncompleteError("This month's budget is spent. Raise monthly_requests.")
        reply = self.client.fetch(url, params, form=form, headers=headers)
        if SIMULATED_HEADER in reply.headers and not self.is_simulated:
            raise FetchError(f"{url} is a simulator. Set simulated = true under [sources].")
        if is_kept:
            sent = {k: self.redact(str(v)) for k, v in {**(params or {}), **(form or {})}.items()}
            self.keep({"url": url, **sent}, reply.body, reply.status)
        if reply.status == 200 or reply.status in also_accept:
            return reply
        said = " ".join(self.redact(reply.body.decode(errors="replace"))[:200].split())
        message = f"{url} answered {reply.status}. {said}".strip()
        if reply.is_refusal:
            is_rate_limit = reply.status == 429
            raise RefusedError(
                message, is_rate_limit=is_rate_limit, seconds=reply.retry_after_seconds
            )
        raise FetchError(message)

    def keep(self, request: Mapping[str, str], body: bytes, status: int = 200) -> None:
        if self.recorder:
            blanked = self.redact(body.decode("latin-1")).encode("latin-1")
            self.recorder.reply(clock.now(), request, status, blanked)

    def redact(self, text: str) -> str:
        """The text without secrets or lone surrogates, so that it can be stored or shown."""
        for value in self.secrets.values():
            text = text.replace(value, "REDACTED").replace(quote_plus(value), "REDACTED")
        return text.encode(errors="replace").decode()
