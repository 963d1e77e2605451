"""How many of the take-offs on ADS-B are seen, and matched to a flight."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from offblock.monitors.base import Signal, Topic, Watch
from offblock.run import Run
from offblock.tasks.base import CORE
from offblock.tasks.delay.scope import forecast_airports
from offblock.warehouse.connection import Connection

# OpenSky gives a day's flights only on the next.
GRACE_HOURS = 24


def _signals(run: Run, con: Connection) -> Iterator[Signal]:
    from offblock.monitors import signals

    for airport in forecast_airports(run, con):
        until = signals.last_whole_day(run.as_of, airport.zone, GRACE_HOURS)
        days = con.execute(
            """select flight_date, adsb_seen_departures as seen, adsb_matched_departures as matched
            from marts.source_coverage
            where airport = ? and is_simulated = ? and flight_date between ? and ? and seen > 0
            order by flight_date""",
            [airport.iata, airport.is_simulated, until - timedelta(signals.HISTORY_DAYS), until],
        ).df()
        if not len(days) or until - days.flight_date.max().date() > signals.RETIRED_AFTER:
            continue
        days = days.set_index("flight_date")
        topic = Topic("match_rate", airport.iata, "ADS-B", airport.is_simulated)
        yield signals.volume(replace(topic, monitor="volume"), days.seen, until, "take-offs")
        yield signals.share(
            topic,
            days.matched,
            days.seen,
            "take-offs matched to a flight",
            "Check in marts.source_coverage that the schedule is complete. New callsigns, as at "
            "a change of season, are learned within days.",
        )


WATCH = Watch(CORE, ("volume", "match_rate"), _signals)
