"""Writes marts.load_factor_decisions: where the newest forecast of each leg on sale stands."""

from datetime import date
from typing import Any

import pandas as pd
from scipy.special import logit

from offblock.pages.formats import count
from offblock.products.load_factor import pricing
from offblock.products.load_factor.scope import DECISIONS, Scope
from offblock.warehouse import declarations, tables
from offblock.warehouse.connection import Connection

# In log-odds: around a threshold of 33%, from 25% to 43%.
MARGIN = 0.4
ON_PACE_SEATS = 2
# The last word at each snapshot, since any withdrawal.
FORECASTS = " union all by name ".join(
    f"""(from marts.{mart} where departure_date >= $1 and is_simulated = $2
    qualify revision = max(revision) over (partition by leg_id, days_out)
        and revision > max(if(probability is null, revision, 0)) over (partition by leg_id))"""
    for mart in ("load_factor_scores", "load_factor_reforecasts")
)
# Groups aside, against the same flight on the same weekday of earlier weeks, as far out.
PACE = """
    select own.leg_id, own.days_out as snapshot_days_out, own.group_bookings,
        round(own.bookings - own.group_bookings - median(earlier.bookings - earlier.group_bookings))
            as seats_ahead
    from marts.load_factor_curves as own
    semi join newest on own.leg_id = newest.leg_id and own.days_out = newest.snapshot_days_out
    left join marts.load_factor_curves as earlier
        on own.flight_no = earlier.flight_no and own.route is not distinct from earlier.route
        and own.days_out = earlier.days_out and own.departure_date > earlier.departure_date
        and isodow(own.departure_date) = isodow(earlier.departure_date)
    group by own.leg_id, own.days_out, own.bookings, own.group_bookings"""


def write(con: Connection, scope: Scope, today: date) -> None:
    query = f"from ({FORECASTS}) order by leg_id, days_out desc"
    forecasts = con.execute(query, [today, scope.is_simulated]).df()
    rows = pd.DataFrame()
    if len(forecasts):
        rows = weigh(forecasts, scope.settings.cost_ratios(forecasts.route, forecasts.market))
        con.register("newest", rows[["leg_id", "snapshot_days_out"]])
        rows = rows.merge(con.execute(PACE).df(), how="left", on=["leg_id", "snapshot_days_out"])
        con.unregister("newest")
        rows["reason"] = [reason(row) for row in rows.itertuples()]
        rows = rows[declarations.mart(DECISIONS).column_names]
    tables.write(con, f"marts.{DECISIONS}", rows)


def weigh(forecasts: pd.DataFrame, cost_ratios: list[float]) -> pd.DataFrame:
    """Each leg's newest forecast, with its score, and with what it advises firmly. `forecasts` has
    each leg's in order of time. The cost ratios are today's, so a new setting counts at once."""
    has_fares = forecasts.close_class.notna() | forecasts.reopen_class.notna()
    rows = forecasts.assign(cost_ratio=cost_ratios)
    rows["close_probability"] = rows.close_probability.where(has_fares, rows.probability)
    rows["close_threshold"] = rows.close_threshold.where(
        has_fares, pricing.threshold(rows.cost_ratio)
    )
    closing, reopening = _lead(rows, "close"), -_lead(rows, "reopen")
    rows = rows.assign(
        is_firm_close=_is_firm(rows, closing, "close_class"),
        is_firm_open=_is_firm(rows, -closing, "close_class"),
        is_firm_reopen=_is_firm(rows, reopening, "reopen_class"),
    )
    scores = forecasts[forecasts.should_close.notna()].drop_duplicates("leg_id", keep="last")
    kept = ["probability", "should_close", "close_through_class", "predicted_at"]
    newest = rows.drop_duplicates("leg_id", keep="last")
    return newest.join(scores.set_index("leg_id")[kept].add_prefix("score_"), on="leg_id")


def _lead(rows: pd.DataFrame, option: str) -> pd.Series:
    """How far the chance is above the threshold, in log-odds."""
    chance, threshold = (
        logit(rows[f"{option}_{name}"].astype(float).clip(1e-4, 1 - 1e-4))
        for name in ("probability", "threshold")
    )
    return chance - threshold


def _is_firm(rows: pd.DataFrame, lead: pd.Series, fare_class: str) -> pd.Series:
    """Advice turns firm once it clears the margin, and stays so until it is back across the
    threshold. So a forecast that wavers around either line changes nothing."""
    state = rows.assign(side=lead > 0, about=rows[fare_class].fillna(""))
    state = state[["leg_id", "side", "about"]]
    spells = (state != state.shift()).any(axis=1).cumsum()
    return (lead >= MARGIN).groupby(spells).cummax()


def reason(leg: Any) -> str:
    if pd.isna(leg.bookings) or pd.isna(leg.capacity):
        return "Its bookings or its seats are not known."
    parts = []
    if pd.notna(ahead := leg.seats_ahead):
        side = "ahead of" if ahead > 0 else "behind"
        is_usual = abs(ahead) < ON_PACE_SEATS
        parts.append(f"{'on' if is_usual else f'{abs(ahead):.0f} seats {side}'} its usual pace")
    if pd.notna(leg.group_bookings) and leg.group_bookings:
        parts.append(f"groups hold {count(int(leg.group_bookings), 'seat')}")
    left = int(leg.capacity - leg.bookings)
    seats = f"{count(left, 'seat')} left" if left > 0 else "no seat left"
    if pd.notna(leg.expected_demand) and left > 0:
        seats += f", and demand for about {leg.expected_demand:.0f} to come"
    text = "; ".join([*parts, seats])
    return f"{text[0].upper()}{text[1:]}."
