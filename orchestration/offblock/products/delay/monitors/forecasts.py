"""The delay forecasts, day by day."""

from collections.abc import Iterator
from datetime import timedelta

from offblock.lifecycle.monitors.base import Signal, Topic, Watch
from offblock.products.core.forecast_airports import forecast_scopes, listed
from offblock.products.delay.scope import TASK
from offblock.warehouse.connection import Connection
from offblock.warehouse.run import Run

JUDGED = "intermediate.delay_judged_predictions"
# Punctual flights are labelled first, so a day is judged only once it is well over.
GRACE_HOURS = 1
# Each outcome's subject, what its label means, its label, and the prefix of its chances.
OUTCOMES = (
    ("departures", "left late", "is_late", ""),
    ("arrivals", "arrived late", "is_late_arrival", "arrival_"),
    ("cancellations", "were cancelled", "is_cancelled", "cancellation_"),
)


def _signals(run: Run, con: Connection) -> Iterator[Signal]:
    from offblock.lifecycle.monitors import forecasts, signals
    from offblock_ml.monitors.forecasts import DAILY, DAILY_CANCELLATIONS

    for scope in forecast_scopes(run, con):
        until = signals.last_whole_day(run.as_of, scope.westmost(run.as_of), GRACE_HOURS)
        topic = Topic("", scope.code, "", scope.is_simulated)
        for subject, event, label, prefix in OUTCOMES:
            outcomes = con.execute(
                f"""select flight_date as day, flight_date as period_date, ? as subject,
                    flight_id as subject_id, {label} as label, {prefix}probability as issued,
                    ladder_{prefix}probability as baseline, model_version
                from {JUDGED}
                where airport in {listed(scope.serves)} and is_simulated = ?
                    and flight_date between ? and ? and label is not null and issued is not null
                order by flight_id, lead_time""",
                [subject, scope.is_simulated, until - timedelta(signals.HISTORY_DAYS), until],
            ).df()
            cadence = DAILY_CANCELLATIONS if label == "is_cancelled" else DAILY
            of = forecasts.Forecasts(
                TASK, scope.name, topic, cadence, event, "the ladder", outcomes, is_main=not prefix
            )
            yield from forecasts.signals(run, of)


WATCH = Watch(("calibration", "skill"), (JUDGED, "models.delay"), _signals)
