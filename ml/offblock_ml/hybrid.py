"""The hybrid: a boosted tree that takes the ladder's estimate as one of its features."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

from offblock_ml.examples import BinaryClassifier, Days, Floats, as_days
from offblock_ml.ladder import DEPARTURE_RUNGS, Ladder
from offblock_ml.trees import TreeMatrix

SCHEDULE_COLUMNS = ("carrier", "local_hour", "local_minute_of_day", "weekday", "distance_miles")


class Hybrid(BinaryClassifier):
    """The ladder has seen the training rows' answers, so the tree learns from estimates made out
    of fold: five groups of days, each scored by a ladder fitted on the other four."""

    def __init__(
        self,
        columns: Sequence[str] = SCHEDULE_COLUMNS,
        rungs: Sequence[Sequence[str]] = DEPARTURE_RUNGS,
        rounds: int = 120,
        seed: int = 0,
    ) -> None:
        self.columns = columns
        self.rungs = rungs
        self.rounds = rounds
        self.seed = seed

    def fit(self, X: pd.DataFrame, y: Any, days: Days | None = None) -> Self:
        self.ladder_ = Ladder(self.rungs).fit(X, y, days)
        groups = as_days(np.arange(len(X))) if days is None else days
        self.matrix_ = TreeMatrix(self.columns).fit(X)
        self.tree_ = HistGradientBoostingClassifier(
            learning_rate=0.05,
            max_iter=self.rounds,
            max_leaf_nodes=12,
            min_samples_leaf=100,
            max_features=0.6,
            early_stopping=False,
            categorical_features=self.matrix_.is_categorical(extra_numbers=1),
            random_state=self.seed,
        ).fit(self._inputs(X, self.ladder_.out_of_fold(X, y, groups)), np.asarray(y, dtype=bool))
        return self

    def chance(self, X: pd.DataFrame) -> Floats:
        return np.asarray(self.tree_.predict_proba(self._inputs(X, self.ladder_.chance(X)))[:, 1])

    def _inputs(self, X: pd.DataFrame, estimate: Floats) -> Floats:
        return np.column_stack([self.matrix_.transform(X), estimate])
