"""How good a set of probabilities is, and whether a difference is more than noise."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.stats import rankdata

from offblock_ml.examples import Floats

SURE = 1e-6


def log_losses(labels: NDArray[np.bool_], chances: Floats) -> Floats:
    """Each row's log loss."""
    clipped = np.clip(chances, SURE, 1 - SURE)
    return np.asarray(-np.log(np.where(labels, clipped, 1 - clipped)))


def auc(labels: NDArray[np.bool_], chances: Floats) -> float:
    """The area under the ROC curve; NaN unless both classes are present."""
    true, false = int(labels.sum()), int((~labels).sum())
    if not true or not false:
        return float("nan")
    return float((rankdata(chances)[labels].sum() - true * (true + 1) / 2) / (true * false))


def top_decile_lift(labels: NDArray[np.bool_], chances: Floats) -> float:
    """The rate among the tenth of rows called likeliest, over the rate among all."""
    if not labels.any():
        return float("nan")
    return float(labels[chances >= np.quantile(chances, 0.9)].mean() / labels.mean())


def reliability(labels: NDArray[np.bool_], chances: Floats, bins: int = 10) -> pd.DataFrame:
    """`predicted`, `observed` and `rows` in each occupied bin of equal width."""
    frame = pd.DataFrame({"predicted": chances, "observed": labels.astype(float)})
    groups = frame.groupby(np.minimum((chances * bins).astype(int), bins - 1))
    return groups.mean().assign(rows=groups.size()).reset_index(drop=True)


def calibration_error(labels: NDArray[np.bool_], chances: Floats) -> float:
    """The expected calibration error over ten bins of equal width."""
    table = reliability(labels, chances)
    return float(np.average((table.predicted - table.observed).abs(), weights=table.rows))


def summary(labels: NDArray[np.bool_], chances: Floats) -> dict[str, float]:
    return {
        "auc": auc(labels, chances),
        "brier": float(np.mean((chances - labels) ** 2)),
        "log_loss": float(log_losses(labels, chances).mean()),
        "lift": top_decile_lift(labels, chances),
        "calibration_error": calibration_error(labels, chances),
    }


@dataclass(frozen=True)
class Interval:
    mean: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.mean:+.4f} [{self.low:+.4f}, {self.high:+.4f}]"


def block_bootstrap(
    differences: Floats, blocks: NDArray[Any], level: float = 0.95, draws: int = 1000, seed: int = 0
) -> Interval:
    """The mean of paired differences, with an interval from resampling whole blocks of rows."""
    _, block = np.unique(blocks, return_inverse=True)
    sums, sizes = np.bincount(block, differences), np.bincount(block)
    drawn = np.random.default_rng(seed).integers(len(sums), size=(draws, len(sums)))
    means = sums[drawn].sum(axis=1) / sizes[drawn].sum(axis=1)
    low, high = np.quantile(means, [(1 - level) / 2, (1 + level) / 2])
    return Interval(float(differences.mean()), float(low), float(high))
