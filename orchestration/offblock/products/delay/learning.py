"""The delay models' rows and recipes, the same for the nightly job, rescoring and the backtest."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from offblock.products.core.forecast_airports import Airport
from offblock.warehouse import declarations
from offblock.warehouse.connection import Connection, identifier, literal, scalar
from offblock.warehouse.features import Features
from offblock_expectations.declarations import Column
from offblock_ml.delay import inbound
from offblock_ml.delay.forecasters import RotationForecaster, ScheduleForecaster
from offblock_ml.examples import Examples, as_days
from offblock_ml.hybrid import Hybrid
from offblock_ml.ladder import Ladder
from offblock_ml.selection import Lineup

BASELINE = "ladder"
# The share of late departures to assume before any is seen. Istanbul's is that of summer 2026.
PRIORS = {"IST": 0.117}
USUAL_PRIOR = 0.2
# Past this, a flight is kept at fewer of its cutoffs, so that a night costs the same at any hub.
MOST_TRAINING_ROWS = 300_000
MOST_CONTEST_ROWS = 90_000
SHORT_LEAD_MINUTES = 200


def lineup(airport: Airport) -> Lineup:
    prior = PRIORS.get(airport.iata, USUAL_PRIOR)
    recipes: dict[str, Callable[[], Any]] = {
        BASELINE: lambda: ScheduleForecaster(Ladder(prior=prior)),
        "hybrid": lambda: ScheduleForecaster(Hybrid()),
        "mlp": lambda: RotationForecaster(half_lives_days=(120,), tree_rounds=0),
        "blend": RotationForecaster,
    }
    return Lineup(recipes, BASELINE, holdout_days=21, most_contest_rows=MOST_CONTEST_ROWS)


def has_features(con: Connection, airport: Airport) -> bool:
    query = "select count(*) from marts.delay_features where airport = ?"
    return bool(scalar(con, query, airport.iata))


def rows(con: Connection, features: Features, query: str) -> pd.DataFrame:
    """The rows of a query over the features, each with its inbounds alongside."""
    inbounds = declarations.mart("delay_inbounds")
    own = f"select * replace ({_as_floats(features.columns)}) from ({query})"
    frame = con.execute(f"{own} order by flight_id, cutoff_at").df()
    con.register("chosen", frame[["flight_id", "cutoff_at"]].assign(position=frame.index))
    as_floats = _as_floats(Features(inbounds).columns, "inbounds.")
    listed = con.sql(
        f"""select position, candidate_rank - 1 as slot, {as_floats}
        from chosen join marts.delay_inbounds as inbounds using (flight_id, cutoff_at)"""
    ).to_arrow_reader(100_000)
    grid = np.full((inbound.CANDIDATES, len(inbounds.model_inputs), len(frame)), np.nan, "f4")
    for batch in listed:
        slots, positions = batch["slot"].to_numpy(), batch["position"].to_numpy()
        for index, name in enumerate(inbounds.model_inputs):
            grid[slots, index, positions] = batch[name].to_numpy(zero_copy_only=False)
    con.unregister("chosen")
    columns = _inbound_columns()
    wide = pd.DataFrame(grid.reshape(len(columns), -1).T, columns=columns, copy=False)
    return pd.concat([frame, wide], axis=1)


def inputs(features: Features, frame: pd.DataFrame) -> pd.DataFrame:
    """The declared features, and nothing else."""
    return frame[features.inputs + _inbound_columns()]


def labelled(features: Features, airport: Airport, condition: str = "true") -> str:
    """A query of features with their outcomes, for `rows`."""
    return f"""
        select features.*, labels.is_late, labels.delay_minutes,
            labels.ground_minutes as final_ground_minutes,
            labels.inbound_delay_minutes as final_inbound_delay_minutes,
            if(labels.inbound_id is null, null, coalesce(inbounds.candidate_rank, 0))
                as inbound_rank
        from {features.relation} as features
        join marts.delay_labels as labels using (flight_id)
        left join marts.delay_inbounds as inbounds using (flight_id, cutoff_at, inbound_id)
        where features.airport = {literal(airport.iata)} and {condition}"""


def examples(con: Connection, features: Features, airport: Airport) -> Examples:
    query = labelled(features, airport)
    if scalar(con, f"select count(*) from ({query})") > MOST_TRAINING_ROWS:
        query += (
            f" order by md5(concat(flight_id, '/', horizon_minutes)) limit {MOST_TRAINING_ROWS}"
        )
    return as_examples(features, rows(con, features, query))


def as_examples(features: Features, frame: pd.DataFrame) -> Examples:
    finals = ["final_ground_minutes", "final_inbound_delay_minutes"]
    is_near = (frame.horizon_minutes < SHORT_LEAD_MINUTES).to_numpy()
    return Examples(
        inputs(features, frame),
        frame.is_late.to_numpy(bool),
        as_days(frame.flight_date),
        outcomes=frame[["flight_id", "delay_minutes", "inbound_rank", *finals]],
        slices={"short lead times": is_near, "long lead times": ~is_near},
    )


def _inbound_columns() -> list[str]:
    names = declarations.mart("delay_inbounds").model_inputs
    return [inbound.column(rank + 1, name) for rank in range(inbound.CANDIDATES) for name in names]


def _as_floats(columns: list[Column], prefix: str = "") -> str:
    numeric = (identifier(column.name) for column in columns if column.data_type != "varchar")
    return ", ".join(f"{prefix}{name}::float as {name}" for name in numeric)
