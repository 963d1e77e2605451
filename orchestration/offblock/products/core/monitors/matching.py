"""How many of the take-offs on ADS-B are seen, and matched to a flight."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta

from offblock.ingest import config
from offblock.lifecycle.monitors.base import Signal, Topic, Watch
from offblock.products.core.forecast_airports import forecast_airports
from offblock.warehouse.connection import Connection, scalar
from offblock.warehouse.run import Run

# OpenSky gives a day's flights only on the next.
GRACE_HOURS = 24
MOST_HOURS = 72
SOURCES = ("adsb", "opensky")


def _signals(run: Run, con: Connection) -> Iterator[Signal]:
    from offblock.lifecycle.monitors import signals

    is_enabled = any(source.name in SOURCES for source in config.enabled(run.home))
    for airport in forecast_airports(run, con):
        topic = Topic("freshness", airport.iata, "ADS-B", airport.is_simulated)
        latest = """select max(movement_at) from marts.aircraft_movements
            where airport = ? and is_simulated = ?"""
        if (newest := scalar(con, latest, airport.iata, airport.is_simulated)) is None:
            continue
        if is_enabled:
            yield signals.freshness(topic, newest, run.as_of, MOST_HOURS)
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
        yield signals.volume(replace(topic, monitor="volume"), days.seen, until, "take-offs")
        yield signals.share(
            replace(topic, monitor="match_rate"),
            days.matched,
            days.seen,
            "take-offs matched to a flight",
            "Check in marts.source_coverage that the schedule is complete. New callsigns, as at "
            "a change of season, are learned within days.",
        )


WATCH = Watch(
    ("volume", "freshness", "match_rate"),
    ("marts.aircraft_movements", "marts.source_coverage"),
    _signals,
)
