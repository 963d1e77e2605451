"""Instants and days as users type and read them. SQL and models never read the clock."""

from datetime import UTC, date, datetime, time, timedelta

from offblock.base.errors import OffblockError

# Clocks that are right can still differ by this.
SLACK = timedelta(minutes=1)


def now() -> datetime:
    return datetime.now(UTC)


def parse_as_of(text: str | None) -> datetime:
    """The instant in `text`, in UTC unless it has an offset; the present if there is none."""
    if not text:
        return now().replace(microsecond=0)
    try:
        instant = datetime.fromisoformat(text)
    except ValueError:
        raise OffblockError(
            f"{text!r} is not a time. Write it like 2015-08-20T09:00:00Z."
        ) from None
    return instant.astimezone(UTC) if instant.tzinfo else instant.replace(tzinfo=UTC)


def iso(instant: datetime) -> str:
    return instant.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def stamp(instant: datetime) -> str:
    """A form for file names, which sorts in time order."""
    return instant.astimezone(UTC).strftime("%Y%m%dT%H%M%SZ")


def midnight(day: date) -> datetime:
    """The start of a UTC day."""
    return datetime.combine(day, time(), UTC)


def days_between(first: date, last: date) -> list[date]:
    """Every day from `first` to `last`, both included."""
    return [first + timedelta(offset) for offset in range((last - first).days + 1)]


def require_in_order(first: date, last: date) -> None:
    if last < first:
        raise OffblockError(f"--to {last} is before --from {first}.")
