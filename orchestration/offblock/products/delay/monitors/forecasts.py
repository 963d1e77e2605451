"""The delay forecasts, day by day."""

from collections.abc import Iterator
from datetime import timedelta

from offblock.lifecycle.monitors.base import Signal, Topic, Watch
from offblock.products.core.forecast_airports import forecast_airports
from offblock.products.delay.scope import TASK
from offblock.warehouse.connection import Connection
from offblock.warehouse.run import Run

# Punctual flights are labelled first, so a day is judged only once it is well over.
GRACE_HOURS = 1


def _signals(run: Run, con: Connection) -> Iterator[Signal]:
    from offblock.lifecycle.monitors import forecasts, signals
    from offblock_ml.monitors.forecasts import DAILY

    for airport in forecast_airports(run, con):
        until = signals.last_whole_day(run.as_of, airport.zone, GRACE_HOURS)
        outcomes = con.execute(
            """select flight_date as day, flight_date as period_date, 'departures' as subject,
                flight_id as subject_id, is_late as label, probability as issued,
                ladder_probability as baseline, model_version
            from marts.delay_outcomes
            where airport = ? and is_simulated = ? and flight_date between ? and ?
            order by flight_id, lead_time""",
            [airport.iata, airport.is_simulated, until - timedelta(signals.HISTORY_DAYS), until],
        ).df()
        topic = Topic("", airport.iata, "", airport.is_simulated)
        yield from forecasts.signals(
            run,
            forecasts.Forecasts(
                TASK, airport.scope, topic, DAILY, "left late", "the ladder", outcomes
            ),
        )


WATCH = Watch(("calibration", "skill"), ("marts.delay_outcomes", "models.delay"), _signals)
