"""Forecasts a leg's demand from its own curve and from its neighbours' partly complete ones."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.ensemble import HistGradientBoostingRegressor

from offblock_ml.examples import BinaryClassifier, Days, Floats
from offblock_ml.load_factor.censored import CensoredRegression
from offblock_ml.load_factor.design import FLOOR, Design, Terms, log_load
from offblock_ml.load_factor.own_curve import logistic

FOLDS = 3
PENALTY = 20.0
BLEND_PENALTY = 3000.0
QUANTILES = (np.arange(25) + 0.5) / 25


class Neighbours(BinaryClassifier):
    """Learns the final load itself, which says far more than whether it passed a line.

    A nearly full flight shows only that demand was at least that high, and is treated as censored.
    Three regressions and a small boosted tree each correct the advanced-pickup estimate. Their
    blend, its spread and the calibration are fitted on predictions for held-out periods.
    """

    def __init__(self, full_at: float = 0.9, seed: int = 0, added: Sequence[str] = ()) -> None:
        self.full_at = full_at
        self.seed = seed
        self.added = added

    def fit(self, X: pd.DataFrame, y: Any, days: Days, outcomes: pd.DataFrame) -> Self:
        """`outcomes` has `load_factor` and `is_acted_on`. Forecasts assume that nobody acts."""
        self.design_ = Design(self.added).fit(X)
        self.ceiling_ = max(0.95, self.full_at)
        terms, loads = self.design_.terms(X), outcomes.load_factor.to_numpy(float)
        target = log_load(np.minimum(loads, self.ceiling_)) - terms.estimate
        is_censored = loads >= self.ceiling_
        self.top_loads_ = np.quantile(np.append(loads[is_censored], 1.0), np.linspace(0, 0.99, 50))
        inputs = _inputs(terms, outcomes.is_acted_on.to_numpy(float))
        periods = np.unique(days, return_inverse=True)[1]
        folds = periods * 2 * FOLDS // (periods.max() + 1) % FOLDS
        held_out = np.empty((len(X), len(inputs)))
        for held in (folds == fold for fold in np.unique(folds)):
            members = self._fit_members(inputs, terms.spread_by, target, is_censored, ~held)
            held_out[held] = _corrections(members, [each[held] for each in inputs])
        everything = np.ones(len(X), dtype=bool)
        self.members_ = self._fit_members(inputs, terms.spread_by, target, is_censored, everything)
        mean, gaps = _mean_and_gaps(held_out)
        self.blend_ = CensoredRegression(BLEND_PENALTY).fit(
            gaps, terms.spread_by, target - mean, is_censored
        )
        margins = self._margins(*self._blend(terms, held_out))
        self.calibration_ = logistic(1.0).fit(margins, np.asarray(y, dtype=bool))
        return self

    def chance(self, X: pd.DataFrame) -> Floats:
        return np.asarray(self.calibration_.predict_proba(self._margins(*self._demand(X)))[:, 1])

    def outlook(self, X: pd.DataFrame) -> pd.DataFrame:
        """`expected_load`, and the 80% interval from `low_load` to `high_load`."""
        centre, scale = (each[:, None] for each in self._demand(X))
        levels = np.append(QUANTILES, [0.1, 0.9])
        below = expit((log_load(np.array(self.ceiling_)) - centre) / scale)
        # Above the ceiling a flight's load depends on no-shows and overbooking, not on demand.
        among_top = (levels - below) / np.maximum(1 - below, 1e-9)
        loads = np.where(
            levels < below,
            np.maximum(np.exp(centre + scale * logit(levels)) - FLOOR, 0),
            np.interp(among_top, np.linspace(0, 1, len(self.top_loads_)), self.top_loads_),
        )
        columns = {"expected_load": loads[:, :-2].mean(axis=1), "low_load": loads[:, -2]}
        return pd.DataFrame(columns | {"high_load": loads[:, -1]}, index=X.index)

    def _fit_members(
        self, inputs: list[Floats], spread_by: Floats, target: Floats, is_censored: Any, rows: Any
    ) -> list[Any]:
        *linear, for_tree = (each[rows] for each in inputs)
        spread_by, target, is_censored = spread_by[rows], target[rows], is_censored[rows]
        members = [
            CensoredRegression(PENALTY).fit(each, spread_by, target, is_censored) for each in linear
        ]
        # The tree takes one Newton step on the first member's likelihood, censoring included.
        scale = members[0].scale(spread_by)
        below = expit((target - members[0].predict(linear[0])) / scale)
        tree = HistGradientBoostingRegressor(
            learning_rate=0.12,
            max_iter=30,
            max_leaf_nodes=8,
            min_samples_leaf=80,
            max_features=0.4,
            max_bins=32,
            monotonic_cst=[1] + [0] * (for_tree.shape[1] - 1),
            early_stopping=False,
            random_state=self.seed,
        )
        return [
            *members,
            tree.fit(for_tree, 3 * scale * np.where(is_censored, below, 2 * below - 1)),
        ]

    def _demand(self, X: pd.DataFrame) -> tuple[Floats, Floats]:
        terms = self.design_.terms(X)
        return self._blend(terms, _corrections(self.members_, _inputs(terms, np.zeros(len(X)))))

    def _blend(self, terms: Terms, corrections: Floats) -> tuple[Floats, Floats]:
        """The centre and scale of log demand per seat."""
        mean, gaps = _mean_and_gaps(corrections)
        return terms.estimate + mean + self.blend_.predict(gaps), self.blend_.scale(terms.spread_by)

    def _margins(self, centre: Floats, scale: Floats) -> Floats:
        """How far past the line, in scales. The second column lets the tails thin out."""
        margin = np.clip((centre - log_load(np.array(self.full_at))) / scale, -12, 12)
        return np.column_stack([margin, margin * np.abs(margin) / 5])


def _inputs(terms: Terms, is_acted_on: Floats) -> list[Floats]:
    """Each member's matrix. They differ in how far they trust the calendar and the neighbours."""
    rows, share = len(terms.estimate), terms.share[:, None]
    always = np.column_stack([np.full(rows, 3), share, 3 * terms.estimate, is_acted_on])
    calendar = np.hstack([terms.calendar, terms.markets])
    by_market = np.hstack([terms.own, 0.1 * terms.calendar[:, :3]])[:, None, :]
    by_market = (by_market * terms.markets[:, :5, None]).reshape(rows, -1)
    usual_values = terms.neighbours[:, :: terms.neighbours.shape[1] // 5]
    # Whatever moves demand acts only on the part that is still to come.
    steady = share * np.hstack([terms.own, 0.45 * terms.neighbours, 0.02 * calendar])
    eager = share * np.hstack([2 * terms.own, 1.5 * terms.neighbours, 0.07 * calendar])
    seasonal = np.hstack(
        [3 * terms.own, 3 * usual_values, 0.2 * calendar, 0.02 * terms.months, 0.5 * by_market]
    )
    tree = np.column_stack([terms.estimate, share, terms.own, usual_values, calendar[:, :4]])
    return [
        *(np.hstack([each, always]) for each in (steady, eager, seasonal)),
        np.hstack([tree, terms.markets[:, :5], terms.calendar[:, -7:]]),
    ]


def _corrections(members: list[Any], inputs: list[Floats]) -> Floats:
    columns = [member.predict(each) for member, each in zip(members, inputs, strict=True)]
    columns[-1] = columns[-1] + columns[0]
    return np.column_stack(columns)


def _mean_and_gaps(corrections: Floats) -> tuple[Floats, Floats]:
    """Shrinking the gaps' slopes pulls the blend toward a plain average."""
    mean = corrections.mean(axis=1)
    return mean, corrections - mean[:, None]
