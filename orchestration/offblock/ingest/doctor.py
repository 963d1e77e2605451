"""Tries a source once, and compares its reply with the contract. Nothing is stored."""

from offblock.base import clock
from offblock.ingest import polling
from offblock.ingest.client.http import FetchError
from offblock.ingest.client.service import Observation
from offblock.ingest.client.session import RefusedError
from offblock.ingest.config import Source

WAIT_FOR_A_POLL_SECONDS = 300
ASKS_FOR_CONTACT = "It asks who is calling. Under [sources], set contact to your e-mail address."


def examine(source: Source) -> tuple[str, list[str]]:
    """Probe a source, and return `ok`, `differs`, `refused` or `failed`, with the details.

    A probe that gets through ends the back-off after a refusal.
    """
    with polling.locked_session(source, WAIT_FOR_A_POLL_SECONDS) as (state, session):
        if state.is_rate_limited and (hold := state.hold_at(clock.now())):
            return "refused", [f"Not tried. {hold}"]
        try:
            lines = source.service.probe(session, source.options)
        except FetchError as error:
            note = session.redact(str(error))
            if isinstance(error, RefusedError):
                polling.back_off(source, state, error, note)
            return "refused" if isinstance(error, RefusedError) else "failed", [note]
        state.held_until, state.refusals = None, 0
        if source.service.wants_contact(source.options) and not source.contact:
            lines.append(Observation(ASKS_FOR_CONTACT))
        is_well = all(isinstance(line, Observation) for line in lines)
        return "ok" if is_well else "differs", [session.redact(line) for line in lines]
