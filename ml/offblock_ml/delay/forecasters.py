"""The competing delay models. Each gives a chance of leaving late, minutes, and reasons."""

from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit
from sklearn.base import clone
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LogisticRegression

from offblock_ml.delay.blocks import fill, matrix_of
from offblock_ml.delay.inbound import RANKS, InboundModel, carrier_flags, floats, is_column
from offblock_ml.delay.minutes import Minutes
from offblock_ml.delay.nets import Nets
from offblock_ml.examples import BinaryClassifier, Days, Floats, recency
from offblock_ml.mlp_network import Array

LATE_MINUTES = 15
SOFTNESS_MINUTES = 7
TREE_SHARE = 0.4
# A flight's rows at its several cutoffs are much alike, so the trees lose little by skipping some.
MOST_TREE_ROWS = 70_000
FOLDS = 4
TEXTS = ("carrier", "flight_number", "destination")


def _outcome(outcomes: pd.DataFrame | None, name: str, rows: int) -> Array:
    return np.full(rows, np.nan, "f4") if outcomes is None else floats(outcomes[name])


class ScheduleForecaster(BinaryClassifier):
    """Wraps a model of the schedule alone, which a flight teaches once, not once a cutoff."""

    def __init__(self, estimator: Any) -> None:
        self.estimator = estimator

    def fit(
        self, X: pd.DataFrame, y: Any, days: Days, outcomes: pd.DataFrame | None = None
    ) -> Self:
        once = (
            np.ones(len(X), bool) if outcomes is None else ~outcomes.flight_id.duplicated().values
        )
        rows, labels = X[once], np.asarray(y, dtype=bool)[once]
        self.estimator_ = clone(self.estimator).fit(rows, labels, days[once])
        minutes = _outcome(outcomes, "delay_minutes", len(X))[once]
        self.minutes_ = Minutes().fit(self.chance(rows), np.empty((len(rows), 0)), labels, minutes)
        return self

    def chance(self, X: pd.DataFrame) -> Floats:
        return np.asarray(self.estimator_.chance(X))

    def minutes(self, X: pd.DataFrame, chances: Floats) -> pd.DataFrame:
        return self.minutes_.predict(chances, np.empty((len(X), 0)))


class RotationForecaster(BinaryClassifier):
    """Infers the inbound, then blends MLPs with boosted trees over everything known.

    Both learn a softened label, under which 12 minutes late is nearly late: a day's flights say
    more that way. A last logistic step, fitted on scores out of fold, gives the real chance.
    There is one MLP for each half-life by which old days count less. `tree_rounds=0` leaves the
    trees out.
    """

    def __init__(
        self,
        half_lives_days: Sequence[int] = (120, 240, 60, 25),
        tree_rounds: int = 100,
        seed: int = 0,
    ) -> None:
        self.half_lives_days = half_lives_days
        self.tree_rounds = tree_rounds
        self.seed = seed

    def fit(
        self,
        X: pd.DataFrame,
        y: Any,
        days: Days,
        outcomes: pd.DataFrame | None = None,
        shared: dict[Any, Any] | None = None,
    ) -> Self:
        labels, minutes = np.asarray(y, dtype=bool), _outcome(outcomes, "delay_minutes", len(X))
        stand_in = np.where(np.isnan(minutes), np.where(labels, 30, 0), minutes)
        lateness = expit((stand_in - LATE_MINUTES + 0.5) / SOFTNESS_MINUTES)
        ranks = _outcome(outcomes, "inbound_rank", len(X))
        shared = {} if shared is None else shared
        if (key := (InboundModel, self.seed)) not in shared:
            model = InboundModel(self.seed)
            shared[key] = model, model.fit_transform(X, lateness, ranks)
        self.inbound_, inbounds = shared[key]
        frame = _beside(X, inbounds)
        self.columns_ = [n for n in frame if frame[n].notna().any() and n not in RANKS]
        matrix = self._matrix(frame, X)
        score = self._fit_members(matrix, lateness, days)
        is_held = ~np.isnan(score)
        weights = recency(days, self.half_lives_days[0])[is_held]
        labels, minutes, frame = labels[is_held], minutes[is_held], frame[is_held]
        inputs = _calibration_inputs(score[is_held], frame)
        self.calibration_ = LogisticRegression(solver="newton-cholesky")
        chances = self.calibration_.fit(inputs, labels, weights).predict_proba(inputs)[:, 1]
        self.minutes_ = Minutes().fit(chances, _clues(frame), labels, minutes)
        return self

    def infer(self, X: pd.DataFrame) -> pd.DataFrame:
        """The rows with their inbounds inferred. Pass it on as `frame`, to infer them once."""
        return _beside(X, self.inbound_.transform(X))

    def chance(self, X: pd.DataFrame, frame: pd.DataFrame | None = None) -> Floats:
        frame = self.infer(X) if frame is None else frame
        matrix = self._matrix(frame, X)
        score = expit(self.nets_.logits(matrix))
        if self.trees_:
            by_trees = np.mean([_predict(tree, matrix) for tree in self.trees_], axis=0)
            score += TREE_SHARE * (by_trees - score)
        inputs = _calibration_inputs(score, frame)
        return np.asarray(self.calibration_.predict_proba(inputs)[:, 1].round(7))

    def minutes(
        self, X: pd.DataFrame, chances: Floats, frame: pd.DataFrame | None = None
    ) -> pd.DataFrame:
        return self.minutes_.predict(chances, _clues(self.infer(X) if frame is None else frame))

    def effects(
        self, X: pd.DataFrame, frame: pd.DataFrame, topics: Mapping[str, Collection[str]]
    ) -> pd.DataFrame:
        """By how much each topic's features move the networks' log odds, against being ordinary.

        The summary of the inbounds is a topic too, named `inbound`.
        """
        matrix, effects = self._matrix(frame, X), {}
        actual = self.nets_.logits(matrix)
        inbound = [*frame.columns.difference(X.columns), *topics.get("inbound", ())]
        for topic, names in {**topics, "inbound": inbound}.items():
            own = [index for index, name in enumerate(self.columns_) if name in names]
            ordinary = matrix.copy()
            ordinary[:, own] = self.nets_.scaler_.mean_[own]
            effects[topic] = actual - self.nets_.logits(ordinary)
        return pd.DataFrame(effects, index=X.index)

    def _matrix(self, frame: pd.DataFrame, X: pd.DataFrame) -> Array:
        columns = [floats(frame[name]) for name in self.columns_]
        return matrix_of(columns + carrier_flags(X, self.inbound_.carriers_))

    def _fit_members(self, matrix: Array, lateness: Array, days: Days) -> Floats:
        """Each member leaves some days out. Returns each row's score by those that left it out."""
        fold = np.unique(days, return_inverse=True)[1] % FOLDS
        lives = list(enumerate(self.half_lives_days))
        weightings = [recency(days, life) * (fold != member % FOLDS) for member, life in lives]
        halves = [fold % 2 == 0, fold % 2 == 1] if self.tree_rounds else []
        # The networks use one core, so the trees grow meanwhile.
        with ThreadPoolExecutor(1) as pool:
            growing = pool.map(lambda held: self._fit_tree(matrix, lateness, ~held), halves)
            self.nets_ = Nets((64, 32), 3, 1.5e-3, self.seed).fit(matrix, lateness, weightings)
            self.trees_ = list(growing)
        score = np.full(len(matrix), np.nan)
        for member, _ in lives:
            held = fold == member % FOLDS
            score[held] = expit(self.nets_.logits(matrix[held], [member]))
        for held, tree in zip(halves, self.trees_, strict=True):
            score[held] += TREE_SHARE * (_predict(tree, matrix[held]) - score[held])
        return score

    def _fit_tree(self, matrix: Array, lateness: Array, is_used: NDArray[np.bool_]) -> Any:
        rows = np.flatnonzero(is_used)
        rows = rows[:: len(rows) // MOST_TREE_ROWS + 1]
        return HistGradientBoostingRegressor(
            max_iter=self.tree_rounds,
            learning_rate=0.08,
            max_leaf_nodes=20,
            min_samples_leaf=100,
            max_features=0.3,
            max_bins=63,
            early_stopping=False,
            random_state=self.seed,
        ).fit(matrix[rows], lateness[rows])


def _beside(X: pd.DataFrame, inbounds: pd.DataFrame) -> pd.DataFrame:
    """The departure's own numbers, and the summary of its inbounds."""
    own = X[[name for name in X if name not in TEXTS and not is_column(name)]]
    lead = np.log(np.maximum(floats(X.horizon_minutes), 0) + 10)
    return own.assign(horizon_minutes=lead).join(inbounds, lsuffix="_given")


def _predict(tree: Any, matrix: Array) -> Array:
    """Each of a hundred trees reads every row, which is far faster from the cache."""
    return fill(np.empty(len(matrix)), lambda rows: tree.predict(matrix[rows]))


def _calibration_inputs(score: Floats, frame: pd.DataFrame) -> Floats:
    odds = logit(np.clip(score, 0.02, 0.98))
    return np.column_stack([odds, np.maximum(odds + 1, 0), floats(frame.horizon_minutes)])


def _clues(frame: pd.DataFrame) -> Floats:
    """What, beside the chance of being late, says how late."""
    minutes = frame[["inbound_overrun_minutes", "estimated_delay_minutes", "usual_own_minutes"]]
    scaled = np.arcsinh(minutes.to_numpy(dtype=float, na_value=0.0) / 15)
    return np.column_stack([scaled, frame.inbound_impossible, frame.horizon_minutes - 5])
