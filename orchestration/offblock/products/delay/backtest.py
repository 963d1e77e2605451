"""Trains on what was known before the first prediction, then tests blind. Writes no records."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import pandas as pd

from offblock.base import airports, clock
from offblock.base.errors import OffblockError
from offblock.products import facts
from offblock.products.core.forecast_airports import Airport, with_departures
from offblock.products.delay import learning, scope
from offblock.quality import gate
from offblock.warehouse.connection import scalar
from offblock.warehouse.run import Run
from offblock.warehouse.sandbox import Sandbox, sandbox
from offblock_ml.delay import evidence
from offblock_ml.examples import Examples, fit, probability
from offblock_ml.selection import Choice, choose

HORIZONS = (1440, 360, 120, 30)
KEY = ["carrier", "flight_number", "destination", "scheduled_departure_at", "horizon_minutes"]


@dataclass(frozen=True)
class Backtest:
    airport: Airport
    train: Examples
    test: Examples
    choice: Choice
    estimators: dict[str, Any]
    predictions: pd.DataFrame
    """A row per flight, horizon and model. `champion` repeats the rows of the chosen recipe."""


def backtest(run: Run, code: str, first: date, last: date) -> Backtest:
    """The weights are frozen before `first`. The features go on updating, as they would live."""
    clock.require_in_order(first, last)
    airport = _prepare(run, airports.find(code).iata)
    run.say("building features")
    with sandbox(run) as box:
        train, rows = _split(run, box, airport, first, last)
    test, lineup = learning.as_examples(scope.features(run), rows), learning.lineup(airport)
    run.say("choosing the champion on the training period")
    choice = choose(lineup, train)
    estimators, forecasts = {}, {}
    for name, make in lineup.recipes.items():
        if choice.metrics or name == choice.recipe:
            run.say(f"training {name}")
            estimators[name] = fit(make(), train)
            chances = probability(estimators[name], test.features)
            minutes = estimators[name].minutes(test.features, chances)
            forecasts[name] = minutes.assign(probability=chances)
    known = rows[[*KEY, "flight_date", "is_late", "delay_minutes", "is_simulated"]].astype(
        {"horizon_minutes": int, "is_late": bool}
    )
    predictions = pd.concat(
        pd.concat([known.assign(model=name), forecast], axis=1)
        for name, forecast in {"champion": forecasts[choice.recipe], **forecasts}.items()
    )
    return Backtest(airport, train, test, choice, estimators, predictions.reset_index(drop=True))


def evidence_tables(result: Backtest, say: Callable[[str], None]) -> dict[str, pd.DataFrame]:
    """Why the scores are what they are. Empty if history was too short to train a model."""
    if "blend" not in result.estimators:
        return {}
    say("running the ablation")
    by_model = result.predictions.groupby("model").probability
    ladder, champion = (by_model.get_group(name).to_numpy() for name in ("ladder", "champion"))
    pairing = result.estimators["blend"].inbound_
    tables = {
        "What each step adds to the AUC, with a 95% interval from resampling days": (
            evidence.ablation(result.train, result.test, pairing, ladder, champion)
        ),
        "By the time that the aircraft really had on the ground": evidence.turnarounds(
            result.test, ladder, champion
        ),
        "How often the inferred inbound was right": evidence.pairing_hits(result.test, pairing),
    }
    return {title: table for title, table in tables.items() if len(table)}


def _prepare(run: Run, code: str) -> Airport:
    facts.update(run)
    with run.connect() as con:
        gate.require_audited(run, con, scope.TASK)
        if not (found := with_departures(con, [code])):
            raise OffblockError(
                f"No departures from {code} are loaded. See `offblock load flights`."
            )
        scope.add_holidays(con, found)
    return found[0]


def _split(
    run: Run, box: Sandbox, airport: Airport, first: date, last: date
) -> tuple[Examples, pd.DataFrame]:
    """The training examples as they stood at the first prediction, and the labelled test rows."""
    con, trained_at = box.con, airport.start_of(first) - timedelta(minutes=max(HORIZONS))
    window_start = scope.first_training_day(run.home, trained_at)

    box.set_as_of(run.as_of)
    fixed = {f"{horizon} min": (horizon, horizon) for horizon in HORIZONS}
    box.set_days(scope.TASK, clock.days_between(first, last))
    scope.ask(con, [airport], first, fixed)
    box.build("features.delay_requests", "marts.delay_labels")
    con.execute("create table test_requests as from features.delay_requests")
    con.execute("create table test_labels as from marts.delay_labels")
    if not scalar(con, "select count(*) from test_requests join test_labels using (flight_id)"):
        span = "select min(flight_date) || ' to ' || max(flight_date) from facts.fct_departures"
        raise OffblockError(
            f"No departure from {airport.iata} between {first} and {last} has a known outcome. "
            f"The outcomes loaded run from {scalar(con, span) or 'nowhere: there are none'}."
        )

    box.set_as_of(trained_at)
    box.set_days(scope.TASK, clock.days_between(window_start, first - timedelta(1)))
    scope.ask(con, [airport], window_start, scope.TRAINING_HORIZONS)
    box.build("features.delay_requests", "marts.delay_labels")
    con.execute("insert into features.delay_requests from test_requests")
    features = scope.features(run)
    box.build(*features.tables, scope.INBOUNDS, given=["features.delay_requests"])
    train = learning.examples(con, features, airport)

    con.execute("create or replace table marts.delay_labels as from test_labels")
    # A horizon counts from the schedule known at the cutoff, which a retiming can have moved.
    asked = f"features.flight_date >= '{first}' and features.horizon_minutes in {HORIZONS}"
    return train, learning.rows(con, features, learning.labelled(features, airport, asked))
