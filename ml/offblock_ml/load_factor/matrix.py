"""The one matrix that logistic regression, boosting and the MLP share."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from offblock_ml.encoding import Keys, keys_of, most_common, numbers, positions
from offblock_ml.examples import Floats

CALENDAR = ("holiday", "event", "seasonality", "competitor_capacity")
OWN_NUMBERS = ("load_ratio", "pickup_24_days", "pickup_9_days", "capacity", *CALENDAR)
OWN_GROUPS = ("route", "market", "weekday", "month")
MOST_LEVELS = 100


class Matrix(TransformerMixin, BaseEstimator):
    """Numbers standardised by the training rows, then a column for each level of each group.

    A missing number becomes the training mean. A number that never varied in training is zero.
    """

    def __init__(
        self, numeric: Sequence[str] = OWN_NUMBERS, groups: Sequence[str] = OWN_GROUPS
    ) -> None:
        self.numeric = numeric
        self.groups = groups

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        values = pd.DataFrame(numbers(X, self.numeric))
        self.means_ = values.mean().to_numpy()
        self.factors_ = (1 / values.std().where(lambda spread: spread > 1e-9)).to_numpy()
        self.levels_ = [most_common(keys_of(X, [name]), MOST_LEVELS) for name in self.groups]
        return self

    def transform(self, X: pd.DataFrame) -> Floats:
        scaled = np.nan_to_num((numbers(X, self.numeric) - self.means_) * self.factors_)
        pairs = zip(self.groups, self.levels_, strict=True)
        return np.hstack([scaled, *(one_hot(known, keys_of(X, [name])) for name, known in pairs)])


def one_hot(known: Keys, keys: Keys) -> Floats:
    return np.asarray(positions(known, keys)[:, None] == np.arange(len(known)), dtype=np.float64)
