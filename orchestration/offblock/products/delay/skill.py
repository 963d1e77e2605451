"""How the issued forecasts have done, on the flights whose outcome is known."""

from offblock.pages.charts import Chart
from offblock.pages.skill import FEW, reliability_chart
from offblock.pages.visit import Row, Visit
from offblock.products.delay.scope import TRAINING_HORIZONS

DELAY_DAYS = 30
LEAD_TIMES = list(reversed(TRAINING_HORIZONS))
# It ends at the newest outcome, so that a stale home still shows its record.
RECENT_DELAYS = f"""where airport = $1 and is_simulated = $2 and flight_date > (
    select max(flight_date) - {DELAY_DAYS} from delay_scoreboard
    where airport = $1 and is_simulated = $2)"""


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


def reliability(visit: Visit, airport: str, is_simulated: bool) -> Chart | None:
    query = f"select is_late, probability, ladder_probability from delay_outcomes {RECENT_DELAYS}"
    return reliability_chart(visit, query, [airport, is_simulated], "Ladder")
