"""How long: the distribution of a flight's delay, given its chance of being late."""

from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression

from offblock_ml.examples import Floats
from offblock_ml.metrics import SURE
from offblock_ml.mlp_network import Array

ON_TIME_STEPS = (-20, -10, -5, -2, 1, 5, 10)
LATE_STEPS = (15, 20, 30, 45, 60, 90, 120, 180, 300)
FEWEST_OF_EACH_CLASS = 25
MOST_ROWS = 40_000
# With nothing to learn from, half of the late flights are taken to be gone by 35 minutes.
PRIOR_HALF_LIFE_MINUTES = 20
PRIOR_WEIGHT = 5


class Minutes(BaseEstimator):
    """A chain of small logistic models: of the flights that reach one step, which reach the next?

    Late and on-time flights have separate chains, joined by the chance of being late. The minutes
    therefore agree with that chance, and a source that gives minutes only for late flights
    still teaches the late chain. A quantile that falls among its on-time flights is then unknown.
    """

    def fit(
        self, chances: Floats, clues: Floats, is_late: NDArray[np.bool_], minutes: Array
    ) -> Self:
        inputs = _inputs(chances, clues)
        is_timed = ~np.isnan(minutes)
        self.late_ = _chain(inputs[is_late & is_timed], minutes[is_late & is_timed], LATE_STEPS)
        # A provider that mentions only delays gives a biased few of the on-time flights' minutes.
        self.knows_on_time_ = bool((~is_late).any() and is_timed[~is_late].mean() > 0.5)
        punctual = ~is_late & is_timed
        floored = np.maximum(minutes[punctual], ON_TIME_STEPS[0])
        self.on_time_ = _chain(inputs[punctual], floored, ON_TIME_STEPS)
        return self

    def predict(self, chances: Floats, clues: Floats) -> pd.DataFrame:
        """`median_minutes`, `p90_minutes` and `probability_60`."""
        inputs, late = _inputs(chances, clues), chances[:, None]
        reaches = np.hstack(
            [
                late + (1 - late) * _reach(inputs, self.on_time_),
                late * _reach(inputs, self.late_),
            ]
        )
        steps = np.array(ON_TIME_STEPS + LATE_STEPS)
        quantiles = {
            name: np.where(
                self.knows_on_time_ | (chances >= above), _quantile(steps, reaches, above), np.nan
            )
            for name, above in (("median_minutes", 0.5), ("p90_minutes", 0.1))
        }
        an_hour = reaches[:, list(steps).index(60)].round(7)
        return pd.DataFrame(quantiles | {"probability_60": an_hour})


def _inputs(chances: Floats, clues: Floats) -> Floats:
    odds = logit(np.clip(chances, SURE, 1 - SURE)).clip(-5, 5)
    return np.column_stack([odds, np.maximum(odds, 0), clues])


def _chain(inputs: Floats, minutes: Array, steps: tuple[int, ...]) -> Floats:
    """One row of coefficients, with the intercept last, for each step after the first."""
    links = np.zeros((len(steps) - 1, inputs.shape[1] + 1))
    for link, (here, there) in zip(links, pairwise(steps), strict=True):
        rows = np.flatnonzero(minutes >= here)
        rows = rows[:: len(rows) // MOST_ROWS + 1]
        goes_on = minutes[rows] >= there
        if min(goes_on.sum(), (~goes_on).sum()) >= FEWEST_OF_EACH_CLASS:
            fitted = LogisticRegression(C=0.1, solver="newton-cholesky").fit(inputs[rows], goes_on)
            link[:] = *fitted.coef_[0], fitted.intercept_[0]
        else:
            prior = 0.5 ** ((there - here) / PRIOR_HALF_LIFE_MINUTES)
            link[-1] = logit((goes_on.sum() + PRIOR_WEIGHT * prior) / (len(rows) + PRIOR_WEIGHT))
    return links


def _reach(inputs: Floats, links: Floats) -> Floats:
    goes_on = expit(inputs @ links[:, :-1].T + links[:, -1])
    return np.column_stack([np.ones(len(inputs)), goes_on.cumprod(axis=1)])


def _quantile(steps: Floats, reaches: Floats, above: float) -> Floats:
    """The whole minutes that only the share `above` of flights exceeds."""
    last = np.minimum((reaches > above).sum(axis=1) - 1, len(steps) - 2)
    rows = np.arange(len(reaches))
    high, low = reaches[rows, last], reaches[rows, last + 1]
    part = np.clip((high - above) / np.maximum(high - low, SURE), 0, 1)
    return np.asarray(np.floor(steps[last] + part * (steps[last + 1] - steps[last])))
