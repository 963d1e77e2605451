"""How collection is going, and how far it is from a trained model."""

from collections.abc import Iterator
from datetime import datetime

from offblock.base import clock
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.ingest import config, poll_state, polling
from offblock.ingest.config import Source
from offblock.warehouse.connection import records
from offblock.warehouse.published import open_published
from offblock.workflows.health import Line


def lines(home: Home, as_of: datetime | None) -> Iterator[Line]:
    sources = config.enabled(home)
    for source in sources:
        yield _freshness(source, as_of or clock.now())
    for code in dict.fromkeys(airport.iata for source in sources for airport in source.airports):
        yield _progress(home, code)


def _freshness(source: Source, now: datetime) -> Line:
    subject, state = f"source {source.name}", poll_state.read(source.home, source.name)
    if hold := state.hold_at(now):
        return Line(subject, "refused", hold, True)
    if not state.attempts:
        return Line(subject, "waiting", "Nothing is pulled yet. Start `offblock collect`.")
    for key, past in state.attempts.items():
        if past.is_problem:
            return Line(
                subject, past.outcome, f"{key}, {clock.iso(past.last_at)}: {past.note}", True
            )
    newest = max(past.last_at for past in state.attempts.values())
    if now - newest > polling.longest_silence(source.service.period(source.options)):
        detail = f"Last pulled {clock.iso(newest)}. Is `offblock collect` running?"
        return Line(subject, "stale", detail, True)
    budget = source.service.monthly_requests(source.options)
    spent = f" {state.requests:,} of {budget:,} requests used this month." if budget else ""
    return Line(subject, "ok", f"Last pulled {clock.iso(newest)}.{spent}")


def _progress(home: Home, airport: str) -> Line:
    from offblock_ml.selection import Lineup

    query = """select count(distinct flight_date) as days, count(*) as labels
        from marts.delay_labels where airport = ?"""
    try:
        with open_published(home) as con:
            days, labels = records(con, query, airport)[0].values()
    except OffblockError:
        days = labels = 0
    subject = f"{airport} history"
    if days >= Lineup.fewest_days and labels >= Lineup.fewest_rows:
        return Line(subject, "enough", f"{days:,} days and {labels:,} labelled departures.")
    return Line(
        subject,
        "collecting",
        f"{days} of {Lineup.fewest_days} days and {labels:,} of {Lineup.fewest_rows:,} labelled "
        "departures toward a trained model.",
    )
