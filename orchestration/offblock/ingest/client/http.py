"""An HTTP client with timeouts, bounded retries, a pause between requests and a size limit.

An address can hold a key, so no error or log line made here ever shows its query.
"""

import io
import logging
import os
import ssl
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import IO, Any, Self

import httpx
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from offblock.base.errors import OffblockError
from offblock.base.home import Home

USER_AGENT = f"offblock/{version('offblock')} (open-source flight data collector)"
MAX_REPLY_BYTES = 32 * 2**20
REFUSALS = (401, 403, 429)

# httpx logs every address at INFO, query included.
logging.getLogger("httpx").setLevel(logging.WARNING)


class FetchError(OffblockError):
    """No usable reply came."""


class UnreachableError(FetchError):
    """The connection failed, stalled or was cut."""


@dataclass(frozen=True)
class Reply:
    status: int
    headers: httpx.Headers
    body: bytes
    """Empty if it was written to a file."""

    @property
    def is_refusal(self) -> bool:
        return self.status in REFUSALS

    @property
    def retry_after_seconds(self) -> int | None:
        names = ("x-rate-limit-retry-after-seconds", "retry-after")
        return next((int(v) for n in names if (v := self.headers.get(n, "")).isdecimal()), None)


class _ServerError(Exception):
    def __init__(self, reply: Reply) -> None:
        self.reply = reply


def locate_bundle(home: Home, setting: Path | None) -> Path | None:
    """The path of a `ca_bundle`. A relative one is in the home, wherever the command started."""
    return setting and home.root / os.path.expanduser(setting)  # noqa: PTH111  (it never raises)


@cache
def _trust(ca_bundle: Path | None) -> ssl.SSLContext:
    """The TLS context for a bundle.

    It is cached, since loading certificates costs more than a poll.
    """
    if not ca_bundle:
        return httpx.create_ssl_context()
    try:
        return ssl.create_default_context(cafile=ca_bundle)
    except OSError as error:
        raise FetchError(
            f"{ca_bundle} is not a PEM file of certificates: {error}. Fix `ca_bundle`."
        ) from None


class Client:
    """Tries again after a failed connection or a 5xx. Any other status is the caller's to judge."""

    def __init__(
        self,
        *,
        timeout_seconds: float = 20,
        deadline_seconds: float = 120,
        attempts: int = 3,
        pause_seconds: float = 0,
        backoff_seconds: float = 2,
        max_bytes: int = MAX_REPLY_BYTES,
        ca_bundle: Path | None = None,
        follow_redirects: bool = False,
        contact: str = "",
    ) -> None:
        """`timeout_seconds` bounds a silence, and `deadline_seconds` one whole reply."""
        # Opened by the first request, so that a bad setting fails a pull and not its caller.
        self._client: httpx.Client | None = None
        self._open: Callable[[], httpx.Client] = lambda: httpx.Client(
            headers={"User-Agent": f"{USER_AGENT} ({contact})" if contact else USER_AGENT},
            timeout=timeout_seconds,
            verify=_trust(ca_bundle),
            follow_redirects=follow_redirects,
        )
        self._retrying = Retrying(
            retry=retry_if_exception_type((UnreachableError, _ServerError)),
            stop=stop_after_attempt(attempts),
            wait=wait_exponential(backoff_seconds, max=60),
            reraise=True,
        )
        self._deadline_seconds, self._pause_seconds = deadline_seconds, pause_seconds
        self._max_bytes, self._next_at = max_bytes, 0.0
        self.requests_sent = 0
        self.unanswered = 0
        """Requests in a row that got not even a status."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._client:
            self._client.close()

    def fetch(
        self,
        url: str,
        params: Mapping[str, Any] | None = None,
        *,
        form: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> Reply:
        """GET, or POST if there is a `form`."""
        method = "GET" if form is None else "POST"
        return self._send(io.BytesIO, method, url, params=params, data=form, headers=headers)

    def download(self, url: str, path: Path) -> Reply:
        """Stream the body to `path`, whatever the status."""
        return self._send(lambda: path.open("wb"), "GET", url)

    def _send(self, sink: Callable[[], IO[bytes]], method: str, url: str, **options: Any) -> Reply:
        try:
            return self._retrying(self._attempt, sink, method, url, options)
        except _ServerError as error:
            return error.reply

    def _attempt(
        self, sink: Callable[[], IO[bytes]], method: str, url: str, options: dict[str, Any]
    ) -> Reply:
        self._client = self._client or self._open()
        time.sleep(max(0, self._next_at - time.monotonic()))
        self.requests_sent += 1
        self.unanswered += 1
        where, give_up_at = url.partition("?")[0], time.monotonic() + self._deadline_seconds
        try:
            with sink() as out, self._client.stream(method, url, **options) as response:
                self.unanswered = 0
                for chunk in response.iter_bytes():
                    out.write(chunk)
                    if out.tell() > self._max_bytes:
                        limit = f"{self._max_bytes / 2**20:,g} MiB"
                        raise FetchError(f"The reply of {where} is over the limit of {limit}.")
                    if time.monotonic() > give_up_at:
                        raise UnreachableError(f"The reply of {where} came too slowly.")
                body = out.getvalue() if isinstance(out, io.BytesIO) else b""
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = str(error).partition("?")[0] or type(error).__name__
            raise UnreachableError(f"No whole reply from {where}: {cause}") from None
        finally:
            self._next_at = time.monotonic() + self._pause_seconds
        reply = Reply(response.status_code, response.headers, body)
        if reply.status >= 500:
            raise _ServerError(reply)
        return reply
