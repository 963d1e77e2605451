"""Posts alerts to the user's webhook. What could not be delivered waits for the next run."""

import os
import time
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import HttpUrl, TypeAdapter, ValidationError

from offblock.base import settings, store
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.lifecycle.monitors.alerts import Alert

if TYPE_CHECKING:
    from offblock.warehouse.run import Run

VARIABLE = "OFFBLOCK_WEBHOOK_URL"
TIMEOUT_SECONDS = 10
# The receiver will never take this message, so keeping it would only hold up the others.
UNACCEPTABLE = (400, 413, 422)


class AlertSettings(settings.Section):
    webhook_url: str = ""


def address(home: Home) -> str:
    """Empty if there is no webhook. Such an address is a secret, so no message repeats it."""
    url = os.environ.get(VARIABLE) or settings.section(home, "alerts", AlertSettings).webhook_url
    try:
        return str(TypeAdapter(HttpUrl).validate_python(url)) if url else ""
    except ValidationError:
        raise OffblockError(
            f"The webhook is not an http or https address. Fix {VARIABLE}, or alerts.webhook_url "
            f"in {home.settings_file}."
        ) from None


def tell(run: "Run", alert: Alert) -> None:
    """A replay tells nobody, then or later."""
    if not run.is_replay:
        queue(run.home, alert)


def queue(home: Home, alert: Alert) -> None:
    try:
        if not address(home):
            return
    except OffblockError:
        pass  # A webhook is meant. `status` says what is wrong with it, and the message waits.
    is_over = alert.resolved_at is not None
    text = f"Resolved: {alert.message}" if is_over else f"{alert.message} {alert.advice}"
    # Chat services read <...> as a link or a mention, and the text may quote the user's data.
    text = text.replace("<", "\N{SINGLE LEFT-POINTING ANGLE QUOTATION MARK}")
    message = {
        "text": f"Offblock, {alert.monitor}. {text}",
        "event": "resolved" if is_over else "raised",
        "alert": asdict(alert),
    }
    store.write_json(_outbox(home) / f"{time.time_ns()}.json", message)


def waiting(home: Home) -> list[Path]:
    return sorted(_outbox(home).glob("[0-9]*.json"))


def deliver(home: Home) -> str | None:
    """Post what waits, in order. Returns what went wrong, if anything, and never raises for it."""
    if not (paths := waiting(home)):
        return None
    import httpx

    from offblock.ingest.client.http import USER_AGENT

    fault = None
    try:
        for path in paths if (url := address(home)) else ():
            message, headers = store.read_json(path), {"User-Agent": USER_AGENT}
            reply = httpx.post(url, json=message, headers=headers, timeout=TIMEOUT_SECONDS)
            if not reply.is_success:
                fault = f"The webhook answered {reply.status_code}."
                if reply.status_code not in UNACCEPTABLE:
                    break
            path.unlink()
    except httpx.HTTPError as error:
        fault = f"The webhook could not be reached ({type(error).__name__})."
    except OffblockError as error:
        fault = str(error)
    return fault


def _outbox(home: Home) -> Path:
    return home.logs / "outbox"
