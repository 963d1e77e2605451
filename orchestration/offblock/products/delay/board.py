"""Scores the departures that have not left, to the end of tomorrow, and logs what changed."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
import pyarrow as pa

from offblock.lifecycle.models.serving import Champion, champion
from offblock.products.core.forecast_airports import Airport, Scope, listed
from offblock.products.delay import learning, outlook, reasons
from offblock.products.delay.feeds import Feed, notices, unreported_share
from offblock.products.delay.scope import SETTLED, TASK, TRAINING_HORIZONS
from offblock.quality import checks
from offblock.records import predictions
from offblock.warehouse import declarations, issued, tables
from offblock.warehouse.connection import Connection, literal
from offblock.warehouse.features import Features
from offblock.warehouse.run import Run
from offblock_ml.delay.forecasters import Forecaster, Memo
from offblock_ml.delay.outcomes import DEPARTURE

# A forecast whose chances have moved less than this is the same forecast, and is not issued again.
LEAST_CHANGE = 0.005
CHANCES = ("probability", "arrival_probability", "cancellation_probability")
CHECKED = ("marts.delay_board", "marts.delay_feeds", outlook.DAYS, outlook.HOURS)
LONGEST_LEAD_MINUTES = max(most for _, most in TRAINING_HORIZONS.values())


def predict(
    run: Run,
    con: Connection,
    features: Features,
    scopes: Sequence[Scope],
    feeds: Mapping[Airport, Feed],
) -> pd.DataFrame:
    """The board's rows, from the features in `con` at each airport's board cutoff."""
    columns = declarations.mart("delay_board").column_names
    boards = []
    for scope in scopes:
        rows = learning.rows(
            con,
            features,
            f"""select features.*, timezone(
                (select time_zone from reference.airports where iata = features.airport),
                scheduled_departure_at) as scheduled_departure_local
            from {features.relation} as features
            join control.delay_airports using (airport)
            where airport in {listed(scope.serves)} and cutoff_at = board_cutoff_at
                and scheduled_departure_at >= board_starts_at
                and scheduled_departure_at < board_ends_at""",
        )
        if len(rows):
            model = champion(run, TASK, scope.name)
            is_any_overdue = (rows.horizon_minutes < 0).any()
            unreported = unreported_share(con, scope, run.as_of) if is_any_overdue else 0.0
            scored = _forecast(con, features, model, rows, unreported)
            lead = (scored.scheduled_departure_at - run.as_of).dt.total_seconds() // 60
            if feeds[scope.serves[0]].is_quiet:
                words = {airport.iata: feeds[airport].words for airport in scope.serves}
                scored["reasons"] += "; " + scored.airport.map(words)
            scored = scored.assign(
                horizon_minutes=lead, predicted_at=run.as_of, last_load_id=run.last_load_id
            )
            boards.append(scored.reindex(columns=columns))
    if not boards:
        return pd.DataFrame(columns=columns)
    return pd.concat(boards).sort_values(["scheduled_departure_at", "flight_id"], ignore_index=True)


def _forecast(
    con: Connection, features: Features, model: Champion, rows: pd.DataFrame, unreported: float
) -> pd.DataFrame:
    estimator: Forecaster = model.estimator
    memo: Memo = {}
    overdue, shift = -rows.horizon_minutes, model.version.log_odds_shift
    # After a long silence, the lead time would be beyond all that the model has seen.
    inputs = rows[model.version.features].assign(
        horizon_minutes=rows.horizon_minutes.clip(0, LONGEST_LEAD_MINUTES)
    )
    is_overdue = overdue > 0
    waiting = (
        estimator.forecast_overdue(
            inputs[is_overdue], overdue[is_overdue].to_numpy(), unreported, shift
        )
        if is_overdue.any()
        else {}
    )
    parts = []
    for outcome in estimator.outcomes_:
        prefix = "" if outcome == DEPARTURE else f"{outcome}_"
        own = estimator.forecast(inputs, outcome, shift * (outcome == DEPARTURE), memo)
        if outcome in waiting:
            own.loc[is_overdue] = waiting[outcome]
        ladder = {f"ladder_{prefix}probability": estimator.ladder_chance(inputs, outcome, memo)}
        parts.append(own.add_prefix(prefix).assign(**ladder))
    name = model.version.recipe if model.version.training_rows else "prior"
    likeliest = _likeliest_inbounds(con, estimator, rows, inputs, memo)
    why = reasons.explain(con, features, estimator, name, rows, inputs, memo)
    return pd.concat([rows, *parts, likeliest], axis=1).assign(
        reasons=why, model=name, model_version=model.version.version
    )


def _likeliest_inbounds(
    con: Connection, estimator: Forecaster, rows: pd.DataFrame, inputs: pd.DataFrame, memo: Memo
) -> pd.DataFrame:
    """Without a network, it is the first on the shortlist, and sure only if a source named it."""
    if estimator.networks_:
        chances = estimator.judge(inputs, memo).inbound_chances
        ranks, chance = chances.argmax(axis=1) + 1, chances.max(axis=1)
    else:
        ranks, chance = np.ones(len(rows), int), np.where(rows.inbound1_is_assigned == 1, 1, np.nan)
    found = learning.inbounds(con, rows, ranks, "inbound_id, inbound_flight").to_pandas(
        types_mapper={pa.int64(): pd.Int64Dtype()}.get
    )
    return found.assign(inbound_probability=np.where(found.inbound_id.isna(), np.nan, chance))


def issue(
    run: Run,
    con: Connection,
    rows: pd.DataFrame,
    feeds: Sequence[Feed],
    since: datetime,
    settled: str = SETTLED,
) -> int:
    """Write the board and its outlook, and record and count the forecasts that have changed.

    The history also keeps the flights that have been forecast after `since`, and have left it.
    """
    ahead = outlook.of_board(con, rows, run.as_of, settled)
    marts = dict(zip(CHECKED, (rows, list(map(asdict, feeds)), *ahead), strict=True))
    checked = checks.check_rows(
        run, {declarations.tables()[name]: own for name, own in marts.items()}
    )
    checks.require(checked, "Nothing was issued, and the last good board stays.")
    for name, own in marts.items():
        tables.write(con, name, own)
    issued.sync(run.home, con, TASK, "marts.delay_predictions")
    recent = (
        f"from marts.delay_predictions where flight_date >= {literal(since.date() - timedelta(2))}"
    )
    history = f"""{recent} and flight_id in (
        select flight_id from marts.delay_board
        union select flight_id {recent} and predicted_at > {literal(since)})"""
    # The scoreboard judges every flight in every band of lead time, not only those that moved.
    same_band = " and ".join(
        f"(board.horizon_minutes < {least}) = (latest.horizon_minutes < {least})"
        for least, _ in TRAINING_HORIZONS.values()
    )
    same_chances = " and ".join(
        f"abs(coalesce(board.{name}, -1) - coalesce(latest.{name}, -1)) < {LEAST_CHANGE}"
        for name in CHANCES
    )
    changed = con.execute(
        f"""select board.* exclude (scheduled_departure_local) from marts.delay_board as board
        anti join (
            {history}
            qualify issue_id = max(issue_id) over (partition by flight_id)
        ) as latest
            on board.flight_id = latest.flight_id
            and board.scheduled_departure_at = latest.scheduled_departure_at
            and board.model_version = latest.model_version
            and {same_chances}
            and {same_band}
        order by scheduled_departure_at, flight_id"""
    ).df()
    if len(changed):
        predictions.issue(run.home, TASK, run.as_of, changed)
        issued.sync(run.home, con, TASK, "marts.delay_predictions")
    tables.write(con, "marts.delay_board_history", con.sql(history).to_arrow_table())
    return len(changed)


def describe(rows: pd.DataFrame, feeds: Sequence[Feed]) -> str:
    by = {
        "prior": "a prior, as no outcome has been seen yet",
        "ladder": "the ladder, a lookup of similar flights, until a model has history to beat it",
    }
    sentences = []
    for (model, _, is_simulated), own in rows.groupby(["model", "model_version", "is_simulated"]):
        codes = own.airport.unique()
        where = codes[0] if len(codes) == 1 else f"{len(codes)} airports"
        sentences.append(
            f"{len(own):,} {'simulated ' if is_simulated else ''}departures from {where}, "
            f"by {by.get(model, f'the {model} model')}."
        )
    return " ".join(sentences + notices(feeds))
