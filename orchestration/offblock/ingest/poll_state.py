"""What the collector remembers of a source between polls.

Losing it loses no data, but all is pulled again, a hold ends, and the month's budget starts anew.
"""

from datetime import datetime, timedelta
from pathlib import Path

from pydantic import BaseModel, ValidationError

from offblock.base import clock, store
from offblock.base.home import Home
from offblock.ingest.client.service import Want

AS_EXPECTED = ("complete", "not_ready")
LONGEST_RETRY_WAIT = timedelta(minutes=15)
# A scheduler's ticks are never exactly on time.
SLACK = timedelta(seconds=5)


class Attempts(BaseModel):
    last_at: datetime
    outcome: str
    note: str = ""
    complete_at: datetime | None = None
    failures: int = 0
    """In a row."""
    is_excused: bool = False
    """One poll that a busy service turned away, which is normal."""

    @property
    def is_problem(self) -> bool:
        return self.outcome not in AS_EXPECTED and not self.is_excused


class PollState(BaseModel):
    attempts: dict[str, Attempts] = {}
    """By airport and subject."""
    held_until: datetime | None = None
    is_rate_limited: bool = False
    refusal: str = ""
    refusals: int = 0
    """In a row."""
    month: str = ""
    requests: int = 0
    """Sent in that month."""

    def is_due(self, key: str, want: Want, now: datetime, is_live_feed: bool) -> bool:
        if (past := self.attempts.get(key)) is None or past.last_at > now:
            return True
        if past.failures and not is_live_feed:
            if past.outcome == "refused" and past.failures == 1:
                return True  # The hold on the whole source was its wait.
            longest = max(want.retry_after, LONGEST_RETRY_WAIT)
            wait: timedelta = min(want.retry_after * 2 ** min(past.failures - 1, 10), longest)
            return now + SLACK >= past.last_at + wait
        return want.every is not None and now + SLACK >= past.last_at + want.every

    def hold_at(self, now: datetime) -> str:
        """Until when the source is left alone, and why. Empty if it is not."""
        if self.held_until is None or now >= self.held_until:
            return ""
        return f"Left alone until {clock.iso(self.held_until)}. {self.refusal}"


def path_of(home: Home, source: str) -> Path:
    return home.root / "collector" / f"{source}.json"


def read(home: Home, source: str) -> PollState:
    try:
        return PollState.model_validate_json(path_of(home, source).read_bytes())
    except (FileNotFoundError, ValidationError):
        return PollState()


def write(home: Home, source: str, state: PollState) -> None:
    with store.atomically(path_of(home, source)) as scratch:
        scratch.write_text(state.model_dump_json(indent=1), encoding="utf-8")
