"""How the issued forecasts have done, on the flights whose outcome is known."""

from offblock.pages import charts
from offblock.pages.charts import Chart, Series
from offblock.pages.visit import Row, Visit
from offblock.tasks.delay.scope import TRAINING_HORIZONS
from offblock_ml.metrics import reliability

DELAY_DAYS, LOAD_FACTOR_DAYS = 30, 365
FEWEST_IN_A_BIN = 10
# A skill from fewer forecasts is mostly chance, and is shown in grey.
FEW = 30
LEAD_TIMES = list(reversed(TRAINING_HORIZONS))

# Each ends at the newest outcome, so that a stale home still shows its record.
RECENT_DELAYS = f"""where airport = $1 and is_simulated = $2 and flight_date > (
    select max(flight_date) - {DELAY_DAYS} from delay_scoreboard
    where airport = $1 and is_simulated = $2)"""
RECENT_LOADS = f"""(from load_factor_outcomes
    where is_simulated = $1 and not is_fallback and not is_acted_on
    qualify departure_date > max(departure_date) over () - {LOAD_FACTOR_DAYS})"""


def scoreboard(visit: Visit, airport: str, is_simulated: bool, by: str) -> list[Row]:
    """`marts.delay_scoreboard`, pooled by `lead_time` or by `flight_date`."""
    rows = visit.rows(
        f"""select {by} as name, sum(flights)::bigint as forecasts, forecasts < {FEW} as is_few,
            weighted_avg(mean_probability, flights) as predicted,
            weighted_avg(late_share, flights) as observed,
            1 - sum(brier * flights) / nullif(sum(ladder_brier * flights), 0) as skill
        from delay_scoreboard {RECENT_DELAYS} group by 1 order by 1 desc""",
        airport,
        is_simulated,
    )
    return sorted(rows, key=lambda r: LEAD_TIMES.index(r["name"])) if by == "lead_time" else rows


def by_days_out(visit: Visit, is_simulated: bool) -> list[Row]:
    """The decision-day score and each later forecast, against the decision day's pickup rule."""
    return visit.rows(
        f"""select 'D-' || days_out as name, count(*) as forecasts, forecasts < {FEW} as is_few,
            avg(issued.probability) as predicted, avg(is_full::integer) as observed,
            1 - sum(pow(issued.probability - is_full::integer, 2))
                / nullif(sum(pow(pickup_probability - is_full::integer, 2)), 0) as skill
        from (
            select leg_id, days_out, arg_max(probability, revision) as probability
            from (from load_factor_scores union all by name from load_factor_reforecasts)
            group by all
        ) as issued
        join {RECENT_LOADS} using (leg_id)
        group by days_out order by days_out desc""",
        is_simulated,
    )


def delay_reliability(visit: Visit, airport: str, is_simulated: bool) -> Chart | None:
    query = f"select is_late, probability, ladder_probability from delay_outcomes {RECENT_DELAYS}"
    return _reliability(visit, query, [airport, is_simulated], "Ladder")


def load_reliability(visit: Visit, is_simulated: bool, is_later: bool) -> Chart | None:
    """Of the decision-day scores, or of the forecasts at later snapshots."""
    query = f"select is_full, probability, pickup_probability from {RECENT_LOADS}"
    if is_later:
        query = f"""select is_full, later.probability, pickup_probability
            from load_factor_reforecasts as later join {RECENT_LOADS} using (leg_id)"""
    return _reliability(visit, query, [is_simulated], "Pickup rule")


def _reliability(visit: Visit, query: str, parameters: list[object], baseline: str) -> Chart | None:
    outcomes = visit.con.execute(query, parameters).df()
    label, own, base = outcomes.columns
    curves = []
    for name, style, column in ((baseline, "base dots", base), ("Model", "main dots", own)):
        rows = outcomes[[label, column]].dropna()
        bins = reliability(rows[label].to_numpy(bool), rows[column].to_numpy(float))
        bins = bins[bins.rows >= FEWEST_IN_A_BIN]
        curves.append(Series(name, style, list(zip(bins.predicted, bins.observed, strict=True))))
    if not curves[-1].points:
        return None
    whole = charts.shares([0, 1])
    return Chart(whole, whole, [Series("Perfect", "faint dashed", [(0, 0), (1, 1)]), *curves])
