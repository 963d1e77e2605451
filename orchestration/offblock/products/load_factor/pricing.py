"""Turns a forecast into a decision: by the leg's fares, or else by the cost ratio."""

from typing import Any

import pandas as pd

from offblock.products.load_factor.scope import LoadFactorSettings
from offblock.warehouse.connection import Connection
from offblock_ml.load_factor import littlewood

# What the export said of each leg's classes at a cutoff, as text that changes when that does.
FARES = """(
    select leg_id, cutoff_at, string_agg(
        concat(fare_class, ' ', round(fare, 2), if(is_open is false, ' closed', '')), ', '
        order by fare, cabin, fare_class
    ) as fares
    from marts.load_factor_classes where fare > 0 and (bookings > 0 or is_open is false)
    group by all
)"""


def decide(
    con: Connection, rows: pd.DataFrame, forecaster: Any, settings: LoadFactorSettings
) -> pd.DataFrame:
    """`rows` are features with their `probability`. Only a model with a `demand` can use fares."""
    ratios = settings.cost_ratios(rows.route, rows.market)
    rows = rows.assign(cost_ratio=ratios)
    by_ratio = {
        "close_probability": rows.probability,
        "close_threshold": threshold(rows.cost_ratio),
    }
    whole = rows[rows.has_snapshot]
    if len(whole) and hasattr(forecaster, "demand"):
        rows = rows.join(_price(con, whole, forecaster))
    rows = rows.assign(
        **{name: rows[name].fillna(own) if name in rows else own for name, own in by_ratio.items()}
    )
    return rows.assign(should_close=rows.close_probability >= rows.close_threshold)


def threshold(cost_ratio: Any) -> Any:
    """The chance of finishing full from which closing has the lower expected cost."""
    return 1 / (1 + cost_ratio)


def _price(con: Connection, rows: pd.DataFrame, forecaster: Any) -> pd.DataFrame:
    keys = rows[["leg_id", "cutoff_at", "snapshot_days_out"]].assign(leg=range(len(rows)))
    con.register("priced_legs", keys)
    classes = con.execute(
        """from marts.load_factor_classes
        join priced_legs using (leg_id, cutoff_at, snapshot_days_out)
        order by leg, cabin, fare_class"""
    ).df()
    con.unregister("priced_legs")
    to_come = littlewood.still_to_book(rows, forecaster.demand(rows), classes)
    expected = pd.DataFrame({"expected_demand": to_come.mean(axis=1)}, index=rows.index)
    return expected.join(littlewood.price(rows, to_come, classes)) if len(classes) else expected
