"""Trains on what was known before the first prediction, and tests after it. Writes no records."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pandas as pd

from offblock.base import clock, settings
from offblock.base.errors import OffblockError
from offblock.products import facts
from offblock.products.core.forecast_airports import Scope, with_departures
from offblock.products.delay import learning
from offblock.products.delay import scope as scoping
from offblock.products.delay.backtest_rows import BacktestRows
from offblock.quality import gate
from offblock.warehouse.run import Run
from offblock.warehouse.sandbox import sandbox
from offblock_ml.delay import evidence
from offblock_ml.delay.forecasters import Forecaster, Memo
from offblock_ml.delay.outcomes import CANCELLATION, DEPARTURE, LABELS, MINUTES
from offblock_ml.examples import fit
from offblock_ml.selection import Choice, choose

KEY = [
    "origin",
    "carrier",
    "flight_number",
    "destination",
    "scheduled_departure_at",
    "horizon_minutes",
]


@dataclass(frozen=True)
class Backtest:
    scope: Scope
    choice: Choice
    predictions: pd.DataFrame
    """A row per flight, horizon and model. `champion` repeats the rows of the chosen recipe."""
    study: tuple[pd.DataFrame, pd.DataFrame] | None
    """The training and test rows for the evidence, if it was wanted and a network was trained."""


def backtest(
    run: Run, code: str, first: date, last: date, outcome: str = DEPARTURE, study: bool = False
) -> Backtest:
    """The weights are frozen before `first`. The features go on updating, as they would live."""
    clock.require_in_order(first, last)
    scope = prepare(run, code)
    run.say("building features")
    with sandbox(run) as box:
        source = BacktestRows(run, box, scope, first, last)
        choice, estimators, trained_on = train(
            run, source, (DEPARTURE, outcome), study and outcome == DEPARTURE
        )
        if outcome not in estimators[choice.recipe].outcomes_:
            raise OffblockError(
                f"The flights from {scope.code} before {first} do not report their {outcome}s, so "
                "there is nothing to learn them from."
            )
        run.say("forecasting the test period")
        pieces, tested_on = [], []
        for rows in source.tests():
            memo: Memo = {}
            pieces.append(_predict(rows, estimators, outcome, memo))
            if trained_on is not None:
                chances = estimators[choice.recipe].chance(rows, memo=memo)
                tested = evidence.describe(estimators["blend"], rows, memo).assign(champion=chances)
                tested_on.append(tested.dropna(subset="is_late"))
    own = {name: pd.concat([piece[name] for piece in pieces]) for name in estimators}
    by_model = {"champion": own[choice.recipe], **own}
    models = pd.Categorical.from_codes(
        np.arange(len(by_model)).repeat(len(own[choice.recipe])), list(by_model)
    )
    predictions = pd.concat(by_model.values(), ignore_index=True).assign(model=models.astype(str))
    rows_studied = None if trained_on is None else (trained_on, pd.concat(tested_on))
    return Backtest(scope, choice, predictions, rows_studied)


def prepare(run: Run, code: str) -> Scope:
    code = settings.airport_code(code)
    facts.update(run)
    with run.connect() as con:
        gate.require_audited(run, con, scoping.TASK)
        if not (found := with_departures(con, [code])):
            raise OffblockError(
                f"No departures from {code} are loaded. See `offblock load flights`."
            )
        scoping.add_holidays(con, found[0].learns_from)
    return found[0]


def train(
    run: Run, source: BacktestRows, outcomes: Sequence[str], study: bool = False
) -> tuple[Choice, dict[str, Forecaster], pd.DataFrame | None]:
    """The champion, every recipe that there is history for, and the rows for the evidence."""
    examples, lineup = source.training(), learning.lineup(source.scope, outcomes)
    run.say("choosing the champion on the training period")
    choice = choose(lineup, examples)
    estimators = {}
    for name, make in lineup.recipes.items():
        if choice.metrics or name == choice.recipe:
            run.say(f"training {name}")
            estimators[name] = fit(make(), examples)
    is_studied = study and "blend" in estimators and estimators["blend"].networks_
    studied = evidence.describe_training(estimators["blend"], examples) if is_studied else None
    return replace(choice, estimators={}, fitted_on=None), estimators, studied


def evidence_tables(result: Backtest, say: Callable[[str], None]) -> dict[str, pd.DataFrame]:
    """Why the scores are what they are. Empty if history was too short to train a model."""
    if result.study is None:
        return {}
    say("running the ablation")
    trained_on, tested_on = result.study
    tables = {
        "What each step adds to the AUC, with a 95% interval from resampling days": (
            evidence.ablation(trained_on, tested_on)
        ),
        "By the time that the aircraft really had on the ground": evidence.turnarounds(tested_on),
        "How often the inferred inbound was right": evidence.pairing_hits(tested_on),
    }
    return {title: table for title, table in tables.items() if len(table)}


def _predict(
    rows: pd.DataFrame, estimators: dict[str, Forecaster], outcome: str, memo: Memo
) -> dict[str, pd.DataFrame]:
    """Each recipe's forecasts for the rows whose `outcome` is known."""
    truth = {"is_cancelled" if outcome == CANCELLATION else "is_late": rows[LABELS[outcome]]}
    if outcome in MINUTES:
        truth["delay_minutes"] = rows[MINUTES[outcome]]
    label, is_known = next(iter(truth)), rows[LABELS[outcome]].notna()
    known = rows.rename(columns={"airport": "origin"})[[*KEY, "flight_date", "is_simulated"]]
    known = known.assign(**truth)[is_known].astype({"horizon_minutes": int, label: bool})
    return {
        name: pd.concat([known, estimator.forecast(rows, outcome, memo=memo)[is_known]], axis=1)
        for name, estimator in estimators.items()
    }
