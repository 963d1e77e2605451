"""The numpy MLP as the delay models use it: on numbers with gaps, toward a target in [0, 1]."""

import warnings
from collections.abc import Sequence
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator

from offblock_ml.delay import blocks
from offblock_ml.mlp_network import Adam, Array, Network

BATCH_ROWS = 512
LEARNING_RATE = 4e-3
FEWEST_STEPS = 300
PENALTY_ROWS = 180
SCALING_ROWS = 30_000


class Scaler(BaseEstimator):
    """Clips outliers, standardises, and marks the gaps of each column that has them."""

    def fit(self, X: Array) -> Self:
        sample = np.asfortranarray(X[:: len(X) // SCALING_ROWS + 1])
        with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
            self.bounds_ = np.nan_to_num(np.nanquantile(sample, [0.001, 0.999], axis=0)).astype(
                "f4"
            )
            sample = np.clip(sample, *self.bounds_)
            self.mean_ = np.nan_to_num(np.nanmean(sample, axis=0)).astype("f4")
            self.scale_ = (np.nan_to_num(np.nanstd(sample, axis=0)) + 1e-3).astype("f4")
        gaps = np.isnan(sample).mean(axis=0)
        self.gappy_ = np.flatnonzero((gaps > 0.002) & (gaps < 0.998))
        return self

    def transform(self, X: Array) -> Array:
        values = np.clip(X, *self.bounds_)
        values -= self.mean_
        values /= self.scale_
        gaps = np.isnan(values)
        values[gaps] = 0
        return np.hstack([values, gaps[:, self.gappy_]], dtype="f4")


class Nets(BaseEstimator):
    """A few networks whose logits are averaged. The learning rate falls to zero, and the L2
    penalty does the work of early stopping, so no rows are held back."""

    def __init__(
        self,
        hidden: Sequence[int] = (32, 16),
        epochs: float = 4,
        l2: float = 1e-5,
        seed: int = 0,
    ) -> None:
        self.hidden = hidden
        self.epochs = epochs
        self.l2 = l2
        self.seed = seed

    def fit(self, X: Array, target: Array, weightings: Sequence[Array | None] = (None,)) -> Self:
        """Fit one network for each weighting of the rows."""
        self.scaler_ = Scaler().fit(X)
        self.sizes_ = [X.shape[1] + len(self.scaler_.gappy_), *self.hidden, 1]
        inputs, wanted = np.empty((len(X), self.sizes_[0]), dtype="f4"), target.astype("f4")
        blocks.fill(inputs, lambda rows: self.scaler_.transform(X[rows]))
        steps = max(FEWEST_STEPS, int(self.epochs * len(X) / BATCH_ROWS))
        # With few rows the same ones come round many times, so the penalty must be stronger.
        l2 = max(self.l2, PENALTY_ROWS / len(X))
        rng = np.random.default_rng(self.seed)
        self.parameters_ = []
        for weights in weightings:
            chances = None if weights is None else weights / weights.sum()
            network = Network.initial(self.sizes_, rng, float(np.clip(wanted.mean(), 0.01, 0.99)))
            adam = Adam(network.parameters, LEARNING_RATE)
            for step, batch in enumerate(rng.choice(len(X), (steps, BATCH_ROWS), p=chances)):
                adam.learning_rate = LEARNING_RATE * (1 - step / steps)
                adam.step(network.backward(inputs.take(batch, axis=0), wanted.take(batch), l2))
                if step % 64 == 0:
                    adam.flush()
            self.parameters_.append(network.parameters)
        return self

    def logits(self, X: Array, members: Sequence[int] = ()) -> Array:
        """A matrix product rounds a row by its place among the others. So that a forecast does
        not depend on which flights are scored with it, this works in float64 and rounds."""
        chosen = [self.parameters_[member] for member in members] or self.parameters_
        networks = [Network(self.sizes_, each.astype("f8")) for each in chosen]

        def mean_logits(rows: slice) -> Array:
            inputs = self.scaler_.transform(X[rows]).astype("f8")
            return np.asarray(np.mean([network.logits(inputs) for network in networks], axis=0))

        return blocks.fill(np.empty(len(X)), mean_logits).round(5)
