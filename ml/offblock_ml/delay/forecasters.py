"""The competing delay models. Each is the ladder, with the members that may improve on it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from offblock_ml.calibration import shifted
from offblock_ml.delay import overdue
from offblock_ml.delay.floor import Floor
from offblock_ml.delay.hybrid import LADDER, SCHEDULE_COLUMNS, Hybrid
from offblock_ml.delay.inbound import floats
from offblock_ml.delay.inputs import log_lead
from offblock_ml.delay.minutes import Minutes
from offblock_ml.delay.networks import Judgement, Networks
from offblock_ml.delay.outcomes import (
    ARRIVAL,
    CANCELLATION,
    DEPARTURE,
    LABELS,
    MINUTES,
    OUTCOMES,
    Lessons,
)
from offblock_ml.examples import BinaryClassifier, Days, Floats, as_days
from offblock_ml.ladder import DEPARTURE_RUNGS, Ladder
from offblock_ml.mlp_network import Array

MLP, HYBRID = "mlp", "hybrid"
USUAL_CANCELLED_SHARE = 0.015
# A board shows when flights arrive at its own airport, and so for hardly any of its departures.
LEAST_ARRIVALS_SHARE = 0.2
GAIN_LEVELS = np.linspace(0.01, 0.99, 50)

Memo = dict[Any, Any]
"""Where forecasters that share members keep what those have made of one set of rows."""


def _once(memo: Memo, key: Any, make: Callable[[], Any]) -> Any:
    if key not in memo:
        memo[key] = make()
    return memo[key]


class Forecaster(BinaryClassifier):
    """Gives the chances of leaving late, of arriving late and of cancellation, and the minutes.

    `members` are of `mlp` and `hybrid`. With none it is the ladder alone. As a classifier, it
    gives the chance of leaving late. `outcomes_` are the `outcomes` that its sources report.
    """

    def __init__(
        self,
        members: Sequence[str] = (),
        prior: float = 0.2,
        seed: int = 0,
        outcomes: Sequence[str] = OUTCOMES,
    ) -> None:
        self.members = members
        self.prior = prior
        self.seed = seed
        self.outcomes = outcomes

    def fit(
        self,
        X: pd.DataFrame,
        y: Any,
        days: Days,
        outcomes: pd.DataFrame,
        extras: Mapping[str, pd.DataFrame],
        shared: Memo | None = None,
    ) -> Self:
        """`Lessons.of` says what `outcomes` and `extras` hold."""
        memo = {} if shared is None else shared
        lessons = _once(memo, Lessons, lambda: Lessons.of(X, y, days, outcomes, extras))
        self.outcomes_ = [each for each in _reported(lessons.flights) if each in self.outcomes]
        self.networks_: Networks | None = None
        self.ladders_: dict[str, Ladder] = {}
        self.hybrids_: dict[str, list[Hybrid]] = {}
        self.floors_: dict[str, Floor] = {}
        self.minutes_: dict[str, Minutes] = {}
        for outcome in self.outcomes_:
            self._fit_outcome(lessons, outcome, memo)
        gains = (lessons.minutes(ARRIVAL) - lessons.minutes(DEPARTURE))[: len(X)]
        gains = gains[~np.isnan(gains)]
        self.gains_ = np.quantile(gains, GAIN_LEVELS) if len(gains) else np.zeros(1)
        return self

    def chance(self, X: pd.DataFrame, outcome: str = DEPARTURE, memo: Memo | None = None) -> Floats:
        memo = {} if memo is None else memo
        ladder = self.ladder_chance(X, outcome, memo)
        if outcome not in self.floors_:
            return ladder
        scores = [self.judge(X, memo).scores[outcome]] if self.networks_ else []
        if hybrids := self.hybrids_.get(outcome):
            inputs = X[list(SCHEDULE_COLUMNS)].assign(**{LADDER: logit(ladder)})
            scores.append(_once(memo, id(hybrids), lambda: _mean_score(hybrids, inputs)))
        lead = X.horizon_minutes.to_numpy(float)
        return np.asarray(self.floors_[outcome].chance(logit(ladder), np.hstack(scores), lead))

    def ladder_chance(self, X: pd.DataFrame, outcome: str, memo: Memo) -> Floats:
        ladder = self.ladders_[outcome]
        return np.asarray(_once(memo, id(ladder), lambda: ladder.chance(X)))

    def ladder_out_of_fold(self, shared: Memo) -> Floats:
        """The ladder's log odds of leaving late for the training rows, from what `fit` shared."""
        return np.asarray(shared[Ladder, DEPARTURE, self.prior][1])

    def judge(self, X: pd.DataFrame, memo: Memo) -> Judgement:
        networks = self.networks_
        assert networks
        judgement: Judgement = _once(memo, id(networks), lambda: networks.judge(X))
        return judgement

    def forecast(
        self, X: pd.DataFrame, outcome: str, shift: float = 0.0, memo: Memo | None = None
    ) -> pd.DataFrame:
        """The `probability`, with `shift` added to its log odds, and for a delay its minutes."""
        memo = {} if memo is None else memo
        chances = shifted(self.chance(X, outcome, memo), shift)
        if outcome not in MINUTES:
            return pd.DataFrame({"probability": chances}, X.index)
        described = self.minutes_[outcome].describe(self._survival(X, outcome, chances, memo))
        return described.assign(probability=chances).set_axis(X.index)

    def forecast_overdue(
        self, X: pd.DataFrame, minutes: Floats, unreported_share: float, shift: float = 0.0
    ) -> dict[str, pd.DataFrame]:
        """As `forecast`, for each delay, of flights that are overdue by so many minutes."""
        memo: Memo = {}
        chances = shifted(self.chance(X, DEPARTURE, memo), shift)
        leaves = overdue.departure(
            self._survival(X, DEPARTURE, chances, memo), minutes, unreported_share
        )
        survival = {DEPARTURE: leaves, ARRIVAL: overdue.arrival(leaves, self.gains_)}
        return {
            outcome: model.describe(survival[outcome], overdue.FINE_STEPS).set_axis(X.index)
            for outcome, model in self.minutes_.items()
        }

    def _survival(self, X: pd.DataFrame, outcome: str, chances: Floats, memo: Memo) -> Floats:
        has_scores = self.networks_ and outcome in self.floors_
        scores = self.judge(X, memo).scores[outcome] if has_scores else None
        return np.asarray(
            self.minutes_[outcome].survival(chances, _clues(scores, floats(X.horizon_minutes)))
        )

    def _fit_outcome(self, lessons: Lessons, outcome: str, memo: Memo) -> None:
        prior = USUAL_CANCELLED_SHARE if outcome == CANCELLATION else self.prior
        self.ladders_[outcome], ladder = _once(
            memo, (Ladder, outcome, prior), lambda: _fit_ladder(lessons, outcome, prior)
        )
        labels, chances = lessons.labels(outcome), expit(ladder)
        is_used, scores = ~np.isnan(labels), self._fit_members(lessons, outcome, ladder, memo)
        if scores:
            is_used &= lessons.is_warm
            given: tuple[Any, ...] = ladder, np.hstack(list(scores.values())), lessons.lead
            truth: tuple[Any, ...] = labels == 1, lessons.days
            floor = self.floors_[outcome] = Floor(self.ladders_[outcome].rate_)
            floor.fit(*(each[is_used] for each in (*given, *truth)))
            chances = floor.chance(*given)
        if outcome in MINUTES:
            clues = _clues(scores.get(MLP), lessons.lead)
            known: tuple[Any, ...] = chances, clues, labels == 1, lessons.minutes(outcome)
            self.minutes_[outcome] = Minutes().fit(*(each[is_used] for each in known))

    def _fit_members(
        self, lessons: Lessons, outcome: str, ladder: Floats, memo: Memo
    ) -> dict[str, Floats]:
        """The scores out of fold of each member that has enough to learn from."""
        scores: dict[str, Floats] = {}
        if not lessons.is_learnable(outcome):
            return scores
        if MLP in self.members:
            networks = Networks(seed=self.seed)
            self.networks_, of_each = _once(
                memo, (MLP, self.seed), lambda: (networks, networks.fit_out_of_fold(lessons))
            )
            scores[MLP] = of_each[outcome]
        if HYBRID in self.members and lessons.has_both_classes_in_each_half(outcome):
            self.hybrids_[outcome], scores[HYBRID] = _once(
                memo,
                (HYBRID, outcome, self.prior, self.seed),
                lambda: _fit_hybrids(lessons, outcome, ladder, self.seed),
            )
        return scores


def _reported(flights: pd.DataFrame) -> list[str]:
    is_reported = {
        DEPARTURE: True,
        ARRIVAL: flights.is_late_arrival.notna().sum() > LEAST_ARRIVALS_SHARE * len(flights),
        CANCELLATION: flights.is_cancelled.any(),
    }
    return [outcome for outcome in OUTCOMES if is_reported[outcome]]


def _fit_ladder(lessons: Lessons, outcome: str, prior: float) -> tuple[Ladder, Floats]:
    """The ladder of every flight, and its log odds for each row out of fold."""
    flights = lessons.flights.dropna(subset=LABELS[outcome])
    asked = lessons.columns(list(DEPARTURE_RUNGS)).assign(day=lessons.days)
    ladder = Ladder(prior=prior)
    chances = ladder.fit_out_of_fold(
        flights, flights[LABELS[outcome]], as_days(flights.day), asked, lessons.fold_of
    )
    return ladder, logit(chances)


def _fit_hybrids(
    lessons: Lessons, outcome: str, ladder: Floats, seed: int
) -> tuple[list[Hybrid], Floats]:
    """One for each half of the days, and each row's score by the one that has not seen it."""
    X, labels = lessons.columns(list(SCHEDULE_COLUMNS)), lessons.labels(outcome)
    X[LADDER] = ladder
    hybrids, scores = [], np.empty((len(X), 1))
    for is_held in lessons.half, ~lessons.half:
        is_used = ~is_held & ~np.isnan(labels)
        hybrids.append(Hybrid(seed=seed).fit(X[is_used], labels[is_used]))
        scores[is_held, 0] = hybrids[-1].decision_function(X[is_held])
    return hybrids, scores


def _mean_score(hybrids: Sequence[Hybrid], X: pd.DataFrame) -> Floats:
    return np.asarray(np.mean([each.decision_function(X) for each in hybrids], axis=0)[:, None])


def _clues(scores: Floats | None, lead: Array) -> Floats:
    """What, beside the chance of being late, says how late: the networks' other thresholds."""
    if scores is None:
        return np.empty((len(lead), 0))
    return np.column_stack([scores[:, 1:] - scores[:, :1], log_lead(lead) - 5])
