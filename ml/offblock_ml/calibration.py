"""Recalibration by one shift in log odds, which leaves the ranking of flights as it was."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import expit, logit

from offblock_ml.examples import Floats

LARGEST_SHIFT = 4.0
# A standard normal prior on the shift, so that a handful of rows cannot move it far.
PRIOR_PRECISION = 1.0


def shifted(chances: Floats, shift: Any) -> Floats:
    """`chances` with `shift` added to their log odds."""
    return np.asarray(expit(logit(chances) + shift)) if np.any(shift) else chances


def fitted_shift(labels: NDArray[np.bool_], chances: Floats) -> float:
    """The shift after which the chances add up to what happened."""

    def excess(shift: float) -> float:
        return float(shifted(chances, shift).sum() - labels.sum() + PRIOR_PRECISION * shift)

    if excess(-LARGEST_SHIFT) >= 0:
        return -LARGEST_SHIFT
    if excess(LARGEST_SHIFT) <= 0:
        return LARGEST_SHIFT
    return round(float(brentq(excess, -LARGEST_SHIFT, LARGEST_SHIFT)), 3)
