"""A multilayer perceptron written from scratch, as a scikit-learn classifier."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.utils import check_array

from offblock_ml.examples import BinaryClassifier, Floats
from offblock_ml.mlp_network import Adam, Array, Network, sigmoid

LEAST_GAIN = 1e-5


class Mlp(BinaryClassifier):
    """ReLU layers, He initialisation, Adam and an L2 penalty, over standardised, finite numbers.

    It stops after `patience` epochs with no gain on validation rows, and keeps the best epoch.
    Those rows are given to `fit`, or else are the last `validation_share` of X, so pass X in
    order of time. With `patience=None` it runs all `max_epochs` on all rows.
    """

    def __init__(
        self,
        hidden: Sequence[int] = (32, 16),
        l2: float = 1e-4,
        learning_rate: float = 1e-3,
        batch_size: int = 128,
        max_epochs: int = 100,
        patience: int | None = 8,
        validation_share: float = 0.15,
        seed: int = 0,
    ) -> None:
        self.hidden = hidden
        self.l2 = l2
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.max_epochs = max_epochs
        self.patience = patience
        self.validation_share = validation_share
        self.seed = seed

    def fit(self, X: Any, y: Any, validation: tuple[Any, Any] | None = None) -> Self:
        """Sets `epochs_`, and with validation rows `curve_`: both losses after each epoch."""
        X, y = _rows(X, y)
        held = None if validation is None else _rows(*validation)
        if held is None and self.patience and (count := int(len(X) * self.validation_share)):
            X, y, held = X[:-count], y[:-count], (X[-count:], y[-count:])
        rng = np.random.default_rng(self.seed)
        self.sizes_ = [X.shape[1], *self.hidden, 1]
        network = Network.initial(self.sizes_, rng, (y.sum() + 1) / (len(y) + 2))
        adam = Adam(network.parameters, self.learning_rate)
        self.curve_: list[tuple[float, float]] = []
        self.epochs_, self.parameters_, best = 0, network.parameters.copy(), np.inf
        for epoch in range(1, self.max_epochs + 1):
            self._epoch(network, adam, X, y, rng.permutation(len(X)))
            if held:
                self.curve_.append((network.loss(X, y), network.loss(*held)))
            if held and self.patience:
                if self.curve_[-1][1] > best - LEAST_GAIN:
                    if epoch - self.epochs_ >= self.patience:
                        break
                    continue
                best = self.curve_[-1][1]
            self.epochs_, self.parameters_ = epoch, network.parameters.copy()
        return self

    def chance(self, X: Any) -> Floats:
        logits = Network(self.sizes_, self.parameters_).logits(check_array(X, dtype="f4"))
        return np.asarray(sigmoid(logits.astype(np.float64)), dtype=np.float64)

    def _epoch(self, network: Network, adam: Adam, X: Array, y: Array, order: Any) -> None:
        for step, start in enumerate(range(0, len(X), self.batch_size)):
            batch = order[start : start + self.batch_size]
            adam.step(network.backward(X.take(batch, axis=0), y.take(batch), self.l2))
            if step % 64 == 0:
                adam.flush()


def _rows(X: Any, y: Any) -> tuple[Array, Array]:
    matrix, labels = check_array(X, dtype="f4", order="C"), np.asarray(y, dtype=bool)
    if labels.shape != (len(matrix),):
        raise ValueError(f"{len(matrix)} rows need as many labels, not {labels.shape}.")
    return matrix, labels.astype("f4")
