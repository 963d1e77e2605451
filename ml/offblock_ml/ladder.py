"""The shrunken lookup ladder: how often flights like this one were late."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from offblock_ml.encoding import Keys, keys_of, positions
from offblock_ml.examples import BinaryClassifier, Days, Floats
from offblock_ml.metrics import log_losses

DEPARTURE_RUNGS = (
    ("destination",),
    ("carrier", "destination"),
    ("carrier", "destination", "local_hour"),
    ("carrier", "destination", "local_hour", "flight_number"),
)
STRENGTHS = (5.0, 10.0, 20.0, 40.0, 80.0, 160.0, 320.0, 640.0, 1280.0)
UNTUNED_STRENGTH = 40.0
VALIDATION_SHARE = 0.2
PRIOR_WEIGHT = 20

Counts = tuple[Keys, Floats, Floats]


class Ladder(BinaryClassifier):
    """Starts from the overall rate and narrows a rung at a time, shrinking toward the rung above.

    A rung's estimate is (true + strength * parent) / (rows + strength). With `strength=None` it
    is tuned on the last fifth of the days. With no rows at all, the estimate is `prior`.
    """

    def __init__(
        self,
        rungs: Sequence[Sequence[str]] = DEPARTURE_RUNGS,
        strength: float | None = None,
        prior: float = 0.2,
    ) -> None:
        self.rungs = rungs
        self.strength = strength
        self.prior = prior

    def fit(self, X: pd.DataFrame, y: Any, days: Days | None = None) -> Self:
        keys, labels = self._keys(X), np.asarray(y, dtype=bool)
        self.strength_ = self.strength or self._tune(keys, labels, days)
        self.rate_, self.counts_ = self._count(keys, labels)
        return self

    def chance(self, X: pd.DataFrame) -> Floats:
        return _climb(self.rate_, self.counts_, self._keys(X), self.strength_)

    def out_of_fold(self, X: pd.DataFrame, y: Any, days: Days, folds: int = 5) -> Floats:
        """Each row's estimate by a ladder that has not seen its day, at the fitted strength."""
        keys, labels = self._keys(X), np.asarray(y, dtype=bool)
        fold_of = np.unique(days, return_inverse=True)[1] % folds
        estimates = np.empty(len(labels))
        for fold in range(folds):
            held = fold_of == fold
            rate, counts = self._count(keys[:, ~held], labels[~held])
            estimates[held] = _climb(rate, counts, keys[:, held], self.strength_)
        return estimates

    def _keys(self, X: pd.DataFrame) -> Keys:
        return np.array([keys_of(X, rung) for rung in self.rungs])

    def _count(self, keys: Keys, labels: NDArray[np.bool_]) -> tuple[float, list[Counts]]:
        rate = (labels.sum() + PRIOR_WEIGHT * self.prior) / (len(labels) + PRIOR_WEIGHT)
        counts = []
        for rung in keys:
            index, known = pd.factorize(rung)
            # One spare slot at the end, with no rows, answers for every unseen key.
            true = np.bincount(index, labels, len(known) + 1).astype(float)
            counts.append((known, true, np.bincount(index, None, len(known) + 1).astype(float)))
        return float(rate), counts

    def _tune(self, keys: Keys, labels: NDArray[np.bool_], days: Days | None) -> float:
        if days is None or len(distinct := np.unique(days)) < 1 / VALIDATION_SHARE:
            return UNTUNED_STRENGTH
        held = days >= distinct[-int(len(distinct) * VALIDATION_SHARE)]
        rate, counts = self._count(keys[:, ~held], labels[~held])

        def loss(strength: float) -> float:
            chances = _climb(rate, counts, keys[:, held], strength)
            return float(log_losses(labels[held], chances).mean())

        return min(STRENGTHS, key=loss)


def _climb(rate: float, counts: Sequence[Counts], keys: Keys, strength: float) -> Floats:
    estimate = np.full(keys.shape[1], rate)
    for (known, true, rows), rung in zip(counts, keys, strict=True):
        at = positions(known, rung)
        estimate = (true[at] + strength * estimate) / (rows[at] + strength)
    return estimate
