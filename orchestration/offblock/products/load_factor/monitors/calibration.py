"""The load-factor scores, month by month in each market."""

from collections.abc import Iterator
from datetime import timedelta

from offblock.lifecycle.monitors.base import Signal, Topic, Watch
from offblock.products.load_factor.scope import TASK, Scope
from offblock.warehouse.connection import Connection
from offblock.warehouse.run import Run

HISTORY_MONTHS = 26
GRACE_DAYS = 2


def _signals(run: Run, con: Connection) -> Iterator[Signal]:
    from offblock.lifecycle.monitors import forecasts
    from offblock_ml.monitors.forecasts import MONTHLY

    scope = Scope.find(run, con)
    open_month = (run.as_of.date() - timedelta(GRACE_DAYS)).replace(day=1)
    # A fallback is not the model's answer, and a fare action changes what was forecast.
    outcomes = con.execute(
        f"""select departure_date as day,
            if(departure_date < $1, date_trunc('month', departure_date)::date, null) as period_date,
            coalesce(market, 'all markets') as subject, leg_id as subject_id, is_full as label,
            probability as issued, pickup_probability as baseline, model_version
        from marts.load_factor_outcomes
        where departure_date >= $1 - interval {HISTORY_MONTHS} month
            and not is_fallback and not is_acted_on and is_simulated = $2
        order by leg_id""",
        [open_month, scope.is_simulated],
    ).df()
    topic = Topic("", f"D-{scope.settings.decision_days}", "", scope.is_simulated)
    yield from forecasts.signals(
        run,
        forecasts.Forecasts(
            TASK, scope.name, topic, MONTHLY, "finished full", "the pickup rule", outcomes
        ),
    )


WATCH = Watch(
    ("calibration", "skill"), ("marts.load_factor_outcomes", "models.load_factor"), _signals
)
