"""Logistic regression on dummy variables, with a penalty of its own for each group of them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from offblock_ml.booking_time.scorecard import INTERCEPT, JOINER, Weight, level_of
from offblock_ml.encoding import numbers
from offblock_ml.examples import BinaryClassifier, Days, Floats, recency

Codes = NDArray[np.intp]
PRIOR_RATE = 0.2
SLOPE_PENALTY = 100.0


class Additive(BinaryClassifier):
    """The log-odds are a sum: a weight for the row's level of each term, and a few slopes.

    `terms` maps a column, or several joined by " & ", to its ridge penalty, which is 1 / C in
    scikit-learn's words. Terms that narrow one another form a ladder: a level with few rows adds
    little to the broader ones. With `half_life_days`, older rows count for less.
    """

    def __init__(
        self,
        terms: Mapping[str, float],
        slopes: Sequence[str] = (),
        half_life_days: float | None = None,
    ) -> None:
        self.terms = terms
        self.slopes = slopes
        self.half_life_days = half_life_days

    def fit(self, X: pd.DataFrame, y: Any, days: Days | None = None) -> Self:
        labels = np.asarray(y, dtype=bool)
        matrix, sizes = self._dummies(X)
        values = np.ma.masked_invalid(numbers(X, self.slopes))
        self.centres_ = np.ma.filled(values.mean(axis=0), 0.0)
        spreads = np.maximum(np.ma.filled(values.std(axis=0), 0.0), 1e-9)
        if self.slopes:
            matrix = sparse.hstack([matrix, self._centred(X) / spreads], format="csr")
        penalties = np.repeat([*self.terms.values(), SLOPE_PENALTY], [*sizes, len(self.slopes)])
        self.intercept_, weights = _solve(matrix, labels, self._recency(len(X), days), penalties)
        *by_term, slopes = np.split(weights, np.cumsum(sizes))
        self.slopes_ = slopes / spreads
        # At the optimum a term's weights sum to zero. The loss hardly shows it, but an unseen
        # level, which gets zero, would.
        means = [own.mean() if len(own) else 0.0 for own in by_term]
        self.intercept_ += float(sum(means))
        self.weights_ = [own - mean for own, mean in zip(by_term, means, strict=True)]
        return self

    def chance(self, X: pd.DataFrame) -> Floats:
        log_odds = self.intercept_ + self._centred(X) @ self.slopes_
        for term, known, weights in zip(self.terms, self.levels_, self.weights_, strict=True):
            codes, levels = _levels(X, term)
            log_odds += np.append(weights, 0.0)[pd.Index(known).get_indexer(levels)][codes]
        return np.asarray(special.expit(log_odds))

    def scorecard(self) -> Iterator[Weight]:
        yield Weight(INTERCEPT, None, self.intercept_)
        for name, slope, centre in zip(self.slopes, self.slopes_, self.centres_, strict=True):
            yield Weight(name, None, float(slope), float(centre))
        for term, levels, weights in zip(self.terms, self.levels_, self.weights_, strict=True):
            for level, weight in zip(levels.tolist(), weights.tolist(), strict=True):
                yield Weight(term, level, weight)

    def _dummies(self, X: pd.DataFrame) -> tuple[Any, list[int]]:
        """Every row has one entry for each term, so the sparse matrix is written directly."""
        columns = np.empty((len(X), len(self.terms)), dtype=np.int32)
        self.levels_: list[NDArray[np.str_]] = []
        sizes: list[int] = []
        for index, term in enumerate(self.terms):
            codes, levels = _levels(X, term)
            columns[:, index] = codes + sum(sizes)
            self.levels_.append(levels)
            sizes.append(len(levels))
        starts = np.arange(len(X) + 1, dtype=np.int32) * len(self.terms)
        entries = (np.ones(columns.size), columns.ravel(), starts)
        return sparse.csr_array(entries, shape=(len(X), sum(sizes))), sizes

    def _centred(self, X: pd.DataFrame) -> Floats:
        return np.asarray(np.nan_to_num(numbers(X, self.slopes) - self.centres_))

    def _recency(self, rows: int, days: Days | None) -> Floats:
        if days is None or not self.half_life_days or not rows:
            return np.ones(rows)
        return recency(days, self.half_life_days)


def _levels(X: pd.DataFrame, term: str) -> tuple[Codes, NDArray[np.str_]]:
    """Each row's level of a term, as a position in the list of levels."""
    first, *others = term.split(JOINER)
    codes, values = pd.factorize(X[first], use_na_sentinel=False)
    texts = np.array([level_of([value]) for value in values], dtype=str)
    if others:
        inner, more = _levels(X, JOINER.join(others))
        codes, pairs = pd.factorize(codes * len(more) + inner)
        texts = texts[pairs // max(len(more), 1)] + JOINER + more[pairs % max(len(more), 1)]
    return codes, texts


def _solve(
    matrix: Any, labels: NDArray[np.bool_], counts: Floats, penalties: Floats
) -> tuple[float, Floats]:
    """L-BFGS, with each weight scaled by its curvature, which saves most of the iterations."""
    total = counts.sum() + 1
    rate = (counts @ labels + PRIOR_RATE) / total
    # An entry is 1, or a number of variance 1, so its size stands for its square.
    sizes = matrix.T @ counts if matrix.data.min(initial=0) >= 0 else abs(matrix).T @ counts
    scales = np.sqrt(
        total / (np.append(total, sizes) * rate * (1 - rate) + np.append(0, penalties))
    )
    signs = np.where(labels, 1.0, -1.0)
    start = special.logit(rate)

    def loss_and_gradient(scaled: Floats) -> tuple[float, Floats]:
        offset, weights = scaled[0] * scales[0], scaled[1:] * scales[1:]
        odds_against = matrix @ weights
        odds_against += start + offset
        odds_against *= -signs
        np.exp(np.minimum(odds_against, 50, out=odds_against), out=odds_against)
        loss = counts @ np.log1p(odds_against) + penalties @ weights**2 / 2
        errors = odds_against / (1 + odds_against)
        errors *= counts
        errors *= signs
        gradient = np.append(-errors.sum(), penalties * weights - matrix.T @ errors)
        return loss / total, gradient * scales / total

    found = optimize.minimize(
        loss_and_gradient,
        np.zeros(len(scales)),
        jac=True,
        method="L-BFGS-B",
        options={"ftol": 1e-6},
    )
    solution = found.x * scales
    return float(start + solution[0]), solution[1:]
