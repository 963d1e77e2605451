"""The outlook of each past morning, beside what happened. Writes no records."""

from datetime import date, timedelta

import pandas as pd

from offblock.base import clock
from offblock.products.core.forecast_airports import Scope, listed
from offblock.products.delay import backtest, board, learning, outlook
from offblock.products.delay import scope as scoping
from offblock.products.delay.backtest_rows import BacktestRows
from offblock.warehouse.run import Run
from offblock.warehouse.sandbox import Sandbox, sandbox
from offblock_ml.delay.forecasters import Forecaster, Memo
from offblock_ml.delay.outcomes import CANCELLATION, DEPARTURE
from offblock_ml.delay.outlook import DAY, HISTORY_DAYS

MORNING_HOUR = 3
BASELINE_DAYS = 7
COLUMNS = [
    *("flight_date", "expected_late", "low_late", "high_late", "late", "usual_late"),
    *("last_week_late", "expected_cancelled", "low_cancelled", "high_cancelled", "cancelled"),
    *("flights", "airport", "predicted_at", "is_simulated"),
]


def mornings(run: Run, code: str, first: date, last: date) -> pd.DataFrame:
    """A row per airport and local day. The weights are frozen before `first`."""
    clock.require_in_order(first, last)
    scope = backtest.prepare(run, code)
    run.say("building features")
    with sandbox(run) as box:
        _keep_outcomes(run, box, scope, first)
        source = BacktestRows(run, box, scope, first, last, _requests(scope, first, last))
        choice, estimators, _ = backtest.train(run, source, (DEPARTURE, CANCELLATION))
        run.say("forecasting each morning")
        pieces = (
            learning.rows(
                box.con,
                source.features,
                f"from {source.features.relation} where flight_date {span}",
            )
            for span in source.built_spans()
        )
        forecasts = pd.concat(_forecast(estimators[choice.recipe], rows) for rows in pieces)
        box.con.register("mornings", forecasts)
        days = pd.concat(_morning(box, own) for _, own in forecasts.groupby("cutoff_at"))
        happened = box.con.sql(
            f"""select airport, flight_date, count(*) filter (is_late) as late,
                count(*) filter (is_cancelled) as cancelled,
                avg(late) over (partition by airport order by flight_date range between
                    interval {BASELINE_DAYS} day preceding and interval 1 day preceding)
                    as last_week_late
            from outcomes group by airport, flight_date"""
        ).df()
    days = days.merge(happened, on=DAY).sort_values(DAY, ignore_index=True)
    days = days.assign(flight_date=days.flight_date.dt.date, is_simulated=scope.is_simulated)
    ends = {"low_late": int, "high_late": int, "low_cancelled": "Int64", "high_cancelled": "Int64"}
    return days[COLUMNS].astype(ends)


def scores(days: pd.DataFrame) -> pd.DataFrame:
    """Of the late counts. The errors are of the days that have a week before them to compare."""
    compared = days.dropna(subset="last_week_late")
    error, baseline = (
        (compared[name] - compared.late).abs().mean()
        for name in ("expected_late", "last_week_late")
    )
    found = {
        "days": len(days),
        "within_range": days.late.between(days.low_late, days.high_late).mean(),
        "below": (days.late < days.low_late).mean(),
        "above": (days.late > days.high_late).mean(),
        "mean_error": error,
        "last_week_error": baseline,
        "error_ratio": error / baseline if baseline else None,
    }
    return pd.DataFrame([found])


def _morning(box: Sandbox, forecasts: pd.DataFrame) -> pd.DataFrame:
    """A flight of tomorrow that is cancelled already would bring a row for tomorrow."""
    found = outlook.of(box.con, forecasts, forecasts.cutoff_at.iloc[0], "outcomes", "mornings")
    return found.days.merge(forecasts[DAY].drop_duplicates())


def _keep_outcomes(run: Run, box: Sandbox, scope: Scope, first: date) -> None:
    box.set_as_of(run.as_of)
    everything = dict.fromkeys(scope.learns_from, 1000)
    scoping.ask(box.con, everything, first - timedelta(HISTORY_DAYS), {})
    box.build(scoping.SETTLED_FLIGHTS, tidy=True)
    box.con.execute(f"create table outcomes as from {scoping.SETTLED_FLIGHTS}")


def _requests(scope: Scope, first: date, last: date) -> str:
    return f"""select distinct flight_id, flight_date,
            timezone(time_zone, flight_date + interval {MORNING_HOUR} hour) as cutoff_at
        from facts.fct_schedules join reference.airports on origin = iata
        where origin in {listed(scope.learns_from)} and is_simulated = {scope.is_simulated}
            and flight_date between '{first}' and '{last}'"""


def _forecast(estimator: Forecaster, rows: pd.DataFrame) -> pd.DataFrame:
    memo: Memo = {}
    inputs = rows.assign(horizon_minutes=rows.horizon_minutes.clip(0, board.LONGEST_LEAD_MINUTES))
    is_reported = CANCELLATION in estimator.outcomes_
    return rows[["flight_id", *DAY, "local_hour", "cutoff_at"]].assign(
        probability=estimator.chance(inputs, memo=memo),
        cancellation_probability=(
            estimator.chance(inputs, CANCELLATION, memo) if is_reported else float("nan")
        ),
    )
