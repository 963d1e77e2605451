"""Scores the departures from now to the end of tomorrow, and logs what changed."""

from collections.abc import Sequence

import pandas as pd

from offblock.lifecycle.models.serving import Champion, champion
from offblock.products.core.forecast_airports import Airport
from offblock.products.delay import learning, reasons
from offblock.products.delay.scope import TASK, TRAINING_HORIZONS
from offblock.records import predictions
from offblock.warehouse import declarations, issued, tables
from offblock.warehouse.connection import Connection, literal
from offblock.warehouse.features import Features
from offblock.warehouse.run import Run
from offblock_ml.delay.forecasters import RotationForecaster

FALLBACK_REASONS = {
    "prior": "no outcome has been seen yet, so this is a prior",
    "ladder": "from the record of similar flights alone",
    "hybrid": "from the schedule and the record of similar flights alone",
}
# A forecast that has moved less than this is the same forecast, and is not issued again.
LEAST_CHANGE = 0.005


def predict(
    run: Run, con: Connection, features: Features, chosen: Sequence[Airport]
) -> pd.DataFrame:
    """The board's rows, from the features in `con` whose cutoff is the as-of time."""
    columns = declarations.mart("delay_board").column_names
    boards = []
    for airport in chosen:
        rows = learning.rows(
            con,
            features,
            f"""select features.* from {features.relation} as features
            join control.delay_airports using (airport)
            where airport = {literal(airport.iata)} and cutoff_at = {literal(run.as_of)}
                and scheduled_departure_at >= cutoff_at
                and scheduled_departure_at < board_ends_at""",
        )
        if len(rows):
            scored = _forecast(con, features, champion(run, TASK, airport.scope), rows)
            boards.append(scored.assign(predicted_at=run.as_of, last_load_id=run.last_load_id))
    if not boards:
        return pd.DataFrame(columns=columns)
    return pd.concat(boards)[columns].sort_values(["scheduled_departure_at", "flight_id"])


def _forecast(
    con: Connection, features: Features, model: Champion, rows: pd.DataFrame
) -> pd.DataFrame:
    inputs, estimator = rows[model.version.features], model.estimator
    name = model.version.recipe if model.version.training_rows else "prior"
    if isinstance(estimator, RotationForecaster):
        inferred = estimator.infer(inputs)
        chances = model.calibrate(estimator.chance(inputs, inferred))
        minutes = estimator.minutes(inputs, chances, inferred)
        why: list[str] | str = reasons.explain(con, features, estimator, rows, inputs, inferred)
    else:
        chances, why = model.probability(inputs), FALLBACK_REASONS[name]
        minutes = estimator.minutes(inputs, chances)
    forecast = minutes.assign(
        probability=chances,
        ladder_probability=model.probability_by(learning.BASELINE, rows),
        reasons=why,
        model=name,
        model_version=model.version.version,
    )
    return pd.concat([rows, forecast], axis=1)


def issue(run: Run, con: Connection, rows: pd.DataFrame) -> int:
    """Write the board, and record and count the forecasts that differ from a flight's last."""
    tables.write(con, "marts.delay_board", rows)
    issued.sync(run.home, con, TASK, "marts.delay_predictions")
    history = """from marts.delay_predictions semi join marts.delay_board using (flight_id)
        where flight_date >= (select min(flight_date) from marts.delay_board)"""
    # The scoreboard judges every flight in every band of lead time, not only those that moved.
    same_band = " and ".join(
        f"(board.horizon_minutes < {least}) = (latest.horizon_minutes < {least})"
        for least, _ in TRAINING_HORIZONS.values()
    )
    changed = con.execute(
        f"""select board.* from marts.delay_board as board
        anti join (
            {history}
            qualify issue_id = max(issue_id) over (partition by flight_id)
        ) as latest
            on board.flight_id = latest.flight_id
            and board.scheduled_departure_at = latest.scheduled_departure_at
            and board.model_version = latest.model_version
            and abs(board.probability - latest.probability) < {LEAST_CHANGE}
            and {same_band}
        order by scheduled_departure_at, flight_id"""
    ).df()
    if len(changed):
        predictions.issue(run.home, TASK, run.as_of, changed)
        issued.sync(run.home, con, TASK, "marts.delay_predictions")
    tables.write(con, "marts.delay_board_history", con.sql(history).to_arrow_table())
    return len(changed)


def describe(rows: pd.DataFrame) -> str:
    by = {
        "prior": "a prior, as no outcome has been seen yet",
        "ladder": "the ladder, until there is history on which a model beats it",
    }
    groups = rows.groupby(["airport", "model", "is_simulated"]).size()
    return " ".join(
        f"{count:,} {'simulated ' if is_simulated else ''}departures from {airport}, "
        f"by {by.get(model, f'the {model} model')}."
        for (airport, model, is_simulated), count in groups.items()
    )
