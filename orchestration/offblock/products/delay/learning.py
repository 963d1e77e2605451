"""The delay models' rows and recipes, the same for the nightly job, rescoring and the backtest."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from offblock.products.core.forecast_airports import Airport, Scope, listed
from offblock.products.delay import scope as scoping
from offblock.products.delay.scope import SETTLED
from offblock.warehouse import declarations
from offblock.warehouse.connection import Connection, identifier, scalar
from offblock.warehouse.features import Features
from offblock_expectations.declarations import Column
from offblock_ml.delay import inbound
from offblock_ml.delay.forecasters import HYBRID, MLP, Forecaster
from offblock_ml.delay.outcomes import OUTCOMES
from offblock_ml.examples import Examples, as_days
from offblock_ml.ladder import DEPARTURE_RUNGS
from offblock_ml.selection import Lineup

BASELINE = "ladder"
MEMBERS = {BASELINE: (), "hybrid": (HYBRID,), "mlp": (MLP,), "blend": (MLP, HYBRID)}
# The share of late departures to assume before any is seen. Istanbul's is that of summer 2026.
PRIORS = {"IST": 0.117}
USUAL_PRIOR = 0.2
MOST_CONTEST_ROWS = 60_000
SHORT_LEAD_MINUTES = 200
LABELS = """labels.is_late, labels.delay_minutes,
    labels.is_late_arrival, labels.arrival_delay_minutes,
    labels.ground_minutes as final_ground_minutes,
    labels.inbound_delay_minutes as final_inbound_delay_minutes"""


def lineup(scope: Scope, outcomes: Sequence[str] = OUTCOMES) -> Lineup:
    prior = PRIORS.get(scope.code, USUAL_PRIOR)
    return Lineup(
        {
            name: partial(Forecaster, members, prior, outcomes=outcomes)
            for name, members in MEMBERS.items()
        },
        BASELINE,
        holdout_days=21,
        most_contest_rows=MOST_CONTEST_ROWS,
        favourite="blend",
    )


def has_features(con: Connection, scope: Scope) -> bool:
    query = (
        f"select count(*) from marts.delay_features where airport in {listed(scope.learns_from)}"
    )
    return bool(scalar(con, query))


def rows(con: Connection, features: Features, query: str) -> pd.DataFrame:
    """The rows of a query over the features, each with its inbounds alongside.

    They are read in batches into one matrix, since a network's rows are large.
    """
    numeric, wide = _numeric(features.columns), _inbound_columns()
    con.execute(
        f"""create or replace temp table chosen as
        select flight_id, cutoff_at, row_number() over (order by flight_id, cutoff_at) - 1 as place
        from ({query})"""
    )
    placed = "chosen join {} using (flight_id, cutoff_at)"
    others = f"select * exclude (place, {', '.join(map(identifier, numeric))})"
    frame = con.sql(f"{others} from {placed.format(f'({query})')} order by place").df()
    matrix = np.full((len(numeric) + len(wide), len(frame)), np.nan, "f4")
    _fill(con, matrix[None, : len(numeric)], numeric, "0", placed.format(f"({query})"))
    names = declarations.mart("delay_inbounds").model_inputs
    by_slot = matrix[len(numeric) :].reshape(inbound.CANDIDATES, len(names), len(frame))
    _fill(con, by_slot, names, "candidate_rank - 1", placed.format(scoping.INBOUNDS))
    con.execute("drop table chosen")
    return pd.concat([frame, pd.DataFrame(matrix.T, columns=numeric + wide, copy=False)], axis=1)


def _fill(con: Connection, grid: np.ndarray, names: list[str], slot: str, source: str) -> None:
    values = ", ".join(f"coalesce({identifier(name)}::float, 'nan')" for name in names)
    for batch in con.sql(f"select place, {slot}, {values} from {source}").to_arrow_reader(100_000):
        places, slots, *columns = (column.to_numpy() for column in batch.columns)
        at = slots.astype(np.intp) * grid[0].size + places
        for index, column in enumerate(columns):
            grid.reshape(-1)[index * grid.shape[2] :][at] = column


def inbounds(con: Connection, frame: pd.DataFrame, ranks: np.ndarray, columns: str) -> pa.Table:
    """For each row of `frame`, its inbound of that rank. All columns are null where it has none."""
    asked = frame[["flight_id", "cutoff_at"]].assign(candidate_rank=ranks, place=range(len(frame)))
    con.register("asked_inbounds", asked)
    found = con.sql(
        f"""select {columns} from asked_inbounds
        left join {scoping.INBOUNDS} using (flight_id, cutoff_at, candidate_rank) order by place"""
    ).to_arrow_table()
    con.unregister("asked_inbounds")
    return found


def inputs(features: Features, frame: pd.DataFrame) -> pd.DataFrame:
    """The declared features, and nothing else."""
    wanted = {*features.inputs, *_inbound_columns()}
    return frame[[name for name in frame if name in wanted]]


def settled(features: Features, airports: Iterable[Airport], condition: str = "true") -> str:
    """A query of features with their outcomes, for `rows`."""
    return f"""
        select features.*, {LABELS}, labels.is_cancelled,
            if(labels.inbound_id is null, null, coalesce(inbounds.candidate_rank, 0))
                as inbound_rank
        from {features.relation} as features
        join {SETTLED} as labels using (flight_id)
        left join marts.delay_inbounds as inbounds using (flight_id, cutoff_at, inbound_id)
        where features.airport in {listed(airports)} and {condition}"""


def examples(con: Connection, features: Features, scope: Scope) -> Examples:
    """The flights that left. The cancelled ones, and every flight for the ladder, come beside."""
    share = scoping.most_rows(scope) / max(
        scalar(con, f"select count(*) from ({settled(features, scope.learns_from)})"), 1
    )
    # A named airport's larger sample is also among the network's rows.
    kept = "true" if share >= 1 else f"hash(flight_id, cutoff_at) % 1000 < {int(1000 * share)}"
    left, cancelled = (
        rows(con, features, settled(features, scope.learns_from, f"{kept} and {which}"))
        for which in ("not is_cancelled", "is_cancelled")
    )
    flights = con.sql(
        f"""select {", ".join(DEPARTURE_RUNGS)}, flight_date as day,
            is_late::float as is_late, is_late_arrival::float as is_late_arrival, is_cancelled
        from {SETTLED} where airport in {listed(scope.learns_from)} order by flight_id"""
    ).to_arrow_table()
    extras = {
        "flights": flights.to_pandas(strings_to_categorical=True, date_as_object=False),
        "cancelled": inputs(features, cancelled).assign(day=cancelled.flight_date),
    }
    return replace(as_examples(features, left), extras=extras)


def as_examples(features: Features, frame: pd.DataFrame) -> Examples:
    minutes = ["delay_minutes", "arrival_delay_minutes", "final_ground_minutes"]
    others = ["flight_id", "is_late_arrival", "inbound_rank", "final_inbound_delay_minutes"]
    is_near = (frame.horizon_minutes < SHORT_LEAD_MINUTES).to_numpy()
    return Examples(
        inputs(features, frame),
        frame.is_late.to_numpy(bool),
        as_days(frame.flight_date),
        outcomes=frame[minutes + others],
        slices={"short lead times": is_near, "long lead times": ~is_near},
    )


def _inbound_columns() -> list[str]:
    names = declarations.mart("delay_inbounds").model_inputs
    return [inbound.column(rank + 1, name) for rank in range(inbound.CANDIDATES) for name in names]


def _numeric(columns: list[Column]) -> list[str]:
    return [column.name for column in columns if column.data_type != "varchar"]
