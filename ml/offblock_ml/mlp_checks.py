"""Evidence that the network's arithmetic is right."""

from dataclasses import dataclass

import numpy as np

from offblock_ml.mlp_network import Array, Network

STEP = 1e-5
ABSOLUTE_TOLERANCE = 1e-8
RELATIVE_TOLERANCE = 1e-5


@dataclass(frozen=True)
class GroupCheck:
    """One layer's weights (`W1`, ...) or biases (`b1`, ...)."""

    group: str
    parameters: int
    kinks: int
    """Parameters whose nudge switches a ReLU on or off. The loss has no slope there."""
    failures: int
    largest_error: float


def check_gradient(network: Network, X: Array, y: Array, l2: float = 1e-3) -> list[GroupCheck]:
    """Compare every parameter's gradient with a centred difference, in float64."""
    assert network.parameters.dtype == X.dtype == np.float64
    analytic = network.backward(X, y, l2).copy()
    numeric, is_kink = np.empty_like(analytic), np.zeros_like(analytic)
    for index, value in enumerate(network.parameters.copy()):
        losses, patterns = [], []
        for nudged in (value + STEP, value - STEP):
            network.parameters[index] = nudged
            losses.append(network.loss(X, y, l2))
            patterns.append(np.hstack(network.forward(X)[1:-1]) > 0)
        network.parameters[index] = value
        numeric[index] = (losses[0] - losses[1]) / (2 * STEP)
        is_kink[index] = (patterns[0] != patterns[1]).any()
    errors = np.abs(analytic - numeric) * (1 - is_kink)
    excess = errors - ABSOLUTE_TOLERANCE - RELATIVE_TOLERANCE * np.abs(numeric)
    by_kind = zip("Wb", *map(network.split, (errors, excess, is_kink)), strict=True)
    return [
        GroupCheck(
            f"{kind}{layer}", error.size, int(kink.sum()), int((over > 0).sum()), float(error.max())
        )
        for kind, *layers in by_kind
        for layer, (error, over, kink) in enumerate(zip(*layers, strict=True), 1)
    ]
