"""The ladder as a floor: a model may move a forecast from it only as far as the evidence allows."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression

from offblock_ml.examples import Days, Floats

# Trust is measured around each of these lead times, in minutes, and is interpolated between them.
LEAD_TIMES = (30, 120, 400, 1500)
MOST_ROWS = 150_000
# Trust is taken so many standard errors below its estimate.
CAUTION = 1.0
NEWTON_STEPS = 4
HALF_LEVEL_MINUTES = 200


class Floor(BaseEstimator):
    """Fitted on scores made out of fold.

    A logistic regression turns the members' scores into one set of log odds. The answer is the
    ladder's log odds, plus `trust` times the way from there to those. At each lead time, trust is
    the share of the way that gave the lowest log loss, less its standard error over days. A model
    that gains on a few stormy days alone is thus trusted little.

    The first days of a history are not fitted on, but they count in the ladder's `rate`. A forecast
    for tomorrow is moved to that level, so that it does not part from the ladder's by luck.
    """

    def __init__(self, rate: float) -> None:
        self.rate = rate

    def fit(
        self, ladder: Floats, scores: Floats, lead: Floats, labels: NDArray[np.bool_], days: Days
    ) -> Self:
        """`ladder` is in log odds, and `lead` is the lead time in minutes."""
        inputs, some = _inputs(scores, lead), slice(None, None, len(labels) // MOST_ROWS + 1)
        fitted = LogisticRegression(C=0.1, solver="newton-cholesky").fit(inputs[some], labels[some])
        self.weights_, self.intercept_ = fitted.coef_[0], fitted.intercept_[0]
        way, day = inputs @ self.weights_ + self.intercept_ - ladder, pd.factorize(days)[0]
        nearest = np.abs(_position(lead)[:, None] - _position(np.array(LEAD_TIMES))).argmin(axis=1)
        self.trust_ = np.array(
            [
                _trust(ladder[own], way[own], labels[own], day[own])
                for own in (nearest == place for place in range(len(LEAD_TIMES)))
            ]
        )
        self.level_ = float(logit(self.rate) - logit(labels.mean()))
        return self

    def chance(self, ladder: Floats, scores: Floats, lead: Floats) -> Floats:
        way = _inputs(scores, lead) @ self.weights_ + self.intercept_ - ladder
        way += self.level_ * (1 - HALF_LEVEL_MINUTES / (np.maximum(lead, 0) + HALF_LEVEL_MINUTES))
        return np.asarray(expit(ladder + self.trust(lead) * way).round(7))

    def trust(self, lead: Floats) -> Floats:
        return np.asarray(np.interp(_position(lead), _position(np.array(LEAD_TIMES)), self.trust_))


def _position(lead: Floats) -> Floats:
    return np.asarray(np.log(np.clip(lead, 0, 2880) + 20.0) - 5.5)


def _inputs(scores: Floats, lead: Floats) -> Floats:
    position = _position(lead)[:, None]
    return np.hstack([scores, np.maximum(scores[:, :1], 0), position, position * scores])


def _trust(ladder: Floats, way: Floats, labels: NDArray[np.bool_], day: NDArray[np.intp]) -> float:
    if not len(labels):
        return 0.0
    share = 0.7
    for _ in range(NEWTON_STEPS):
        chances = expit(ladder + share * way)
        slopes, curvature = (labels - chances) * way, (chances * (1 - chances)) @ way**2 + 1e-9
        share = float(np.clip(share + slopes.sum() / curvature, 0, 2))
    error = np.sqrt((np.bincount(day, slopes - slopes.mean()) ** 2).sum()) / curvature
    return float(np.clip(share - CAUTION * error, 0, 1))
