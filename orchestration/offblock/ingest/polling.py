"""Pulls what is due. It takes no lock but the source's own, so it never waits on the warehouse."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import timedelta

from filelock import FileLock, Timeout

from offblock.base import clock
from offblock.base.airports import Airport
from offblock.base.home import Home
from offblock.ingest import config, poll_state
from offblock.ingest.client.http import Client, FetchError, locate_bundle
from offblock.ingest.client.service import ROUND_SECONDS, Want, is_loopback
from offblock.ingest.client.session import IncompleteError, NotReadyError, RefusedError, Session
from offblock.ingest.config import Source
from offblock.ingest.poll_state import Attempts, PollState
from offblock.records import pulls

HOLD_AFTER_RATE_LIMIT = timedelta(minutes=15)
HOLD_AFTER_REFUSAL = timedelta(hours=6)
LONGEST_LIVE_FEED_RATE_HOLD = timedelta(minutes=5)
LONGEST_HOLD = timedelta(days=2)
# After so many requests in a row with no answer, the other pulls wait for the next round.
MOST_UNANSWERED = 6


@dataclass(frozen=True)
class Result:
    source: str
    airport: str
    subject: str
    outcome: str
    note: str = ""

    @property
    def is_problem(self) -> bool:
        return self.outcome not in poll_state.AS_EXPECTED


def _key(airport: str, want: Want) -> str:
    return f"{airport} {want.subject}"


def longest_silence(period: timedelta) -> timedelta:
    """The longest time between two complete pulls that does not count as a gap."""
    return period + max(min(2 * period, timedelta(hours=3)), timedelta(minutes=4))


def poll_all(home: Home, say: Callable[[str], None] = lambda message: None) -> list[Result]:
    return [result for source in config.enabled(home) for result in poll(source, say=say)]


def poll(
    source: Source, seconds: float = math.inf, say: Callable[[str], None] = lambda message: None
) -> list[Result]:
    """Pull what is due, starting nothing after `seconds`. If another process is at it, leave it."""
    if source.service.is_live_feed:
        seconds = max(seconds, ROUND_SECONDS)
    try:
        with locked_session(source, wait_seconds=0) as (state, session):
            return list(_due_pulls(source, state, session, time.monotonic() + seconds, say))
    except Timeout:
        return []


@contextmanager
def locked_session(source: Source, wait_seconds: float) -> Iterator[tuple[PollState, Session]]:
    """The source's lock and state, and a session that keeps within its limits."""
    service, options = source.service, source.options
    lock = poll_state.path_of(source.home, source.name).with_suffix(".lock")
    pause = service.pause_seconds(options, len(source.airports))
    pace = 0 if is_loopback(options.base_url) else pause
    with (
        FileLock(lock, timeout=wait_seconds),
        Client(
            attempts=service.attempts,
            pause_seconds=pace,
            backoff_seconds=2 * pace,
            ca_bundle=locate_bundle(source.home, options.ca_bundle),
            contact=source.contact,
        ) as client,
    ):
        state = poll_state.read(source.home, source.name)
        if state.month != (month := f"{clock.now():%Y-%m}"):
            state.month, state.requests = month, 0
        budget = service.monthly_requests(options)
        allowed = None if budget is None else budget - state.requests
        session = Session(client, source.airports[0], source.is_simulated, requests_allowed=allowed)
        try:
            yield state, session
        finally:
            if client.requests_sent:
                state.requests += client.requests_sent
                poll_state.write(source.home, source.name, state)


def back_off(source: Source, state: PollState, refusal: RefusedError, note: str) -> None:
    """Leave a source alone after a refusal, for as long as it asks or else for the usual time."""
    state.refusals += 1
    usual = HOLD_AFTER_RATE_LIMIT if refusal.is_rate_limit else HOLD_AFTER_REFUSAL
    if source.service.is_live_feed:
        # One refusal costs only its own poll. Each repeat doubles the wait.
        longest = LONGEST_LIVE_FEED_RATE_HOLD if refusal.is_rate_limit else usual
        periods = 2 ** min(state.refusals - 1, 12) if state.refusals > 1 else 0
        usual = min(periods * source.service.period(source.options) - poll_state.SLACK, longest)
    seconds = min(refusal.seconds or usual.total_seconds(), LONGEST_HOLD.total_seconds())
    state.held_until = clock.now() + timedelta(seconds=seconds)
    state.is_rate_limited, state.refusal = refusal.is_rate_limit, note


def has_tried_everything(source: Source) -> bool:
    state = poll_state.read(source.home, source.name)
    return bool(state.hold_at(clock.now())) or _wants(source).keys() <= state.attempts.keys()


def _wants(source: Source) -> dict[str, tuple[Airport, Want]]:
    return {
        _key(airport.iata, want): (airport, want)
        for airport in source.airports
        for want in source.service.wanted(source.options, airport, clock.now())
    }


def _due_pulls(
    source: Source, state: PollState, session: Session, deadline: float, say: Callable[[str], None]
) -> Iterator[Result]:
    wants = _wants(source)
    state.attempts = {key: past for key, past in state.attempts.items() if key in wants}
    is_live_feed = source.service.is_live_feed
    if is_live_feed:  # Longest unasked first, so that a round cut short starves no airport.
        last = {key: past.last_at.timestamp() for key, past in state.attempts.items()}
        wants = {key: wants[key] for key in sorted(wants, key=lambda key: last.get(key, 0))}
    for key, (airport, want) in wants.items():
        is_offline = session.client.unanswered >= MOST_UNANSWERED
        if is_offline or state.hold_at(clock.now()) or time.monotonic() > deadline:
            return
        if state.is_due(key, want, clock.now(), is_live_feed):
            say(f"{source.name}: pulling {key}")
            yield _pull(source, state, replace(session, airport=airport), want)
            poll_state.write(source.home, source.name, state)


def _pull(source: Source, state: PollState, session: Session, want: Want) -> Result:
    airport, started_at = session.airport.iata, clock.now()
    past = state.attempts.get(_key(airport, want)) or Attempts(last_at=started_at, outcome="")
    folder = pulls.root(source.home, source.is_simulated)
    session.recorder = pulls.Recorder(folder, source.name, airport, want.subject, started_at)
    session.last_complete_at = past.complete_at
    outcome, note, gap_from_at = "complete", "", None
    try:
        source.service.fetch(session, source.options, want)
    except Exception as error:  # Whatever a reply provokes, the other pulls must go on.
        note = session.redact(str(error) if isinstance(error, FetchError) else repr(error))
        kinds = {IncompleteError: "partial", NotReadyError: "not_ready", RefusedError: "refused"}
        outcome = next((name for kind, name in kinds.items() if isinstance(error, kind)), "failed")
        if isinstance(error, RefusedError):
            back_off(source, state, error, note)
    if outcome != "refused":
        state.refusals = 0
    is_complete, previous = outcome == "complete", past.complete_at
    if is_complete and previous and want.is_heartbeat:
        is_gap = started_at - previous > longest_silence(source.service.period(source.options))
        gap_from_at = previous if is_gap else None
    session.recorder.finish(clock.now(), outcome, note, gap_from_at)
    is_held = bool(state.hold_at(clock.now()))
    state.attempts[_key(airport, want)] = Attempts(
        last_at=started_at,
        outcome=outcome,
        note=note,
        complete_at=started_at if is_complete else past.complete_at,
        failures=0 if is_complete else past.failures + 1,
        is_excused=outcome == "refused" and state.is_rate_limited and not is_held,
    )
    return Result(source.name, airport, want.subject, outcome, note)
