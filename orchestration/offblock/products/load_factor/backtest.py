"""Trains on what was known at the first decision, then scores later legs. It issues nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial

import numpy as np
import pandas as pd

from offblock.base import clock
from offblock.base.errors import OffblockError
from offblock.products import facts
from offblock.products.load_factor import learning, overrides, planning
from offblock.products.load_factor.scope import NO_BOOKINGS, TASK, Scope
from offblock.quality import gate
from offblock.warehouse.connection import Connection, scalar
from offblock.warehouse.run import Run
from offblock.warehouse.sandbox import sandbox
from offblock_ml.examples import Examples, Floats, fit
from offblock_ml.load_factor.neighbours import Neighbours
from offblock_ml.load_factor.study import Split, Study, measures
from offblock_ml.selection import Choice, choose

KEYS = ["departure_date", "flight_no", "route", "market", "is_full", "load_factor", "is_simulated"]


@dataclass(frozen=True)
class Flights:
    """Labelled rows, at the decision day and at a later snapshot."""

    scope: Scope
    history: pd.DataFrame
    test: pd.DataFrame
    later_history: pd.DataFrame
    later_test: pd.DataFrame
    fallback: Floats
    """The chances of the test rows that lack their snapshot."""


@dataclass(frozen=True)
class Backtest:
    flights: Flights
    study: Study
    choice: Choice
    predictions: pd.DataFrame
    """A row for each flown test leg and model. A model with seeds gives its first."""
    outlook: pd.DataFrame
    """How the neighbours model's forecasts of the load fare, by days out."""


def gather(run: Run, first: date, last: date) -> Flights:
    """Build the features of the test period, and of the training window before it."""
    clock.require_in_order(first, last)
    facts.update(run, TASK)
    with run.connect() as con:
        query = """select count(distinct leg_id) from facts.fct_booking_schedules
            group by departure_date order by 1 desc limit 1"""
        if not scalar(con, "select count(*) from raw.flight_days"):
            raise OffblockError(NO_BOOKINGS)
        busiest = scalar(con, query)
        gate.require_audited(run, con, TASK)
        scope = Scope.find(run, con)
    first_decision = first - timedelta(scope.settings.decision_days)
    with sandbox(run) as box:
        box.set_as_of(clock.midnight(last + timedelta(1)))
        scope.ask(box.con, first_decision, last)
        overrides.sync(run.home, box.con)
        days = list(clock.days_between(scope.first_date(first_decision), last))
        step, spans = max(planning.MOST_LEGS // busiest, 1), []
        for start in range(0, len(days), step):
            box.set_days(TASK, days[start : start + step])
            box.build(*scope.features.tables, "marts.load_factor_labels")
            spans.append(list(_labelled(box.con, scope, first)))
        history, test, later_history, later_test = (
            pd.concat([part for part in parts if len(part)] or parts, ignore_index=True)
            for parts in zip(*spans, strict=True)
        )
        if not test.has_snapshot.any():
            raise OffblockError(
                f"No flown flight from {first} to {last} has a snapshot "
                f"{scope.settings.decision_days} days out. Check the dates, that booking_curve is "
                "loaded, and that decision_days under [load_factor] is one of its snapshot days."
            )
        chances = learning.fallback(box.con, history, test[~test.has_snapshot])
    return Flights(scope, history, test, later_history, later_test, chances)


def _labelled(con: Connection, scope: Scope, first: date) -> Iterator[pd.DataFrame]:
    """The rows to learn from and those to test on: at the decision day, and then later."""
    first_decision = first - timedelta(scope.settings.decision_days)
    for is_later in (False, True):
        yield learning.history(con, scope, is_later=is_later, before=first_decision)
        yield learning.labelled(con, scope, f"departure_date >= '{first}'", is_later=is_later)


def compare(flights: Flights, seeds: int = 5) -> Backtest:
    as_examples = partial(learning.as_examples, flights.scope)
    history, test = as_examples(flights.history), as_examples(flights.test)
    lineup = learning.lineup(flights.scope)
    choice = choose(lineup, history)
    if choice.fitted_on is None or choice.predictions is None:
        raise OffblockError(f"{choice.reason} Load more history, or give a later --from.")
    validation = history.where(history.days > choice.fitted_on.days.max() + lineup.embargo_days)
    study = Study(Split(choice.fitted_on, validation, history, test), seeds).run()
    final = {name: fit(lineup.recipes[name](), history) for name in {"neighbours", choice.recipe}}
    for title, name in (("neighbours", "neighbours"), ("champion", choice.recipe)):
        study.add("validation", title, choice.estimators[name], len(choice.fitted_on))
        study.add("test", title, final[name], len(history))
    outlooks = [_outlook(final["neighbours"], test)]
    later_history, later_test = map(as_examples, (flights.later_history, flights.later_test))
    if len(later_history) >= lineup.fewest_rows and len(later_test):
        outlooks.append(_outlook(fit(lineup.recipes["neighbours"](), later_history), later_test))
    return Backtest(flights, study, choice, _predictions(flights, study), pd.concat(outlooks))


def _predictions(flights: Flights, study: Study) -> pd.DataFrame:
    rows, frames = flights.test, []
    has_snapshot = rows.has_snapshot.to_numpy()
    keys = rows[KEYS].assign(departure_date=rows.departure_date.dt.date, is_fallback=~has_snapshot)
    for name, trial in study.first_seeds("test").items():
        chances = np.empty(len(rows))
        chances[has_snapshot], chances[~has_snapshot] = trial.chances, flights.fallback
        frames.append(keys.assign(model=name, probability=chances))
    return pd.concat(frames, ignore_index=True).astype({"is_full": bool})


def _outlook(model: Neighbours, rows: Examples) -> pd.DataFrame:
    assert rows.outcomes is not None
    chances, loads = model.chance(rows.features), rows.outcomes.load_factor
    outlook = model.outlook(rows.features)
    errors = (outlook.expected_load - loads).abs()
    is_inside = loads.between(outlook.low_load, outlook.high_load)
    groups = rows.features.groupby("days_out").indices
    return pd.DataFrame(
        {
            "days_out": days,
            "flights": len(these),
            "log_loss": measures(rows.labels[these], chances[these])["log_loss"],
            "mean_load_error": errors[these].mean(),
            "inside_80_interval": is_inside[these].mean(),
        }
        for days, these in sorted(groups.items(), reverse=True)
    )
