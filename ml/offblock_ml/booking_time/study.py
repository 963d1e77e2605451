"""The study of the plain model: which columns matter, how it is judged, and where to cut."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from offblock_ml.booking_time.recipes import PLAIN_COLUMNS, logistic
from offblock_ml.examples import Examples, Floats, fit, probability
from offblock_ml.metrics import auc, log_losses

Mask = NDArray[np.bool_]
TRAINING_SHARE = 0.6
CUTOFFS = np.arange(101) / 100
FEWEST_FLIGHTS_OF_A_LEVEL = 100


@dataclass(frozen=True)
class Study:
    splits: pd.DataFrame
    cutoffs: pd.DataFrame
    significance: pd.DataFrame


def study(examples: Examples, seed: int = 0) -> Study:
    summaries, curves = [], []
    for split, is_training in splits(examples, seed).items():
        train = examples.where(is_training)
        model = fit(logistic(), train)
        chances = probability(model, examples.features)
        cutoff = balanced_cutoff(train.labels, chances[is_training])
        for rows, keep in (("train", is_training), ("test", ~is_training)):
            labels, own, names = (
                examples.labels[keep],
                chances[keep],
                {"split": split, "rows": rows},
            )
            *at_each, at_cutoff = rates(labels, own, np.append(CUTOFFS, cutoff)).to_dict("records")
            curves += [names | row for row in at_each]
            results = {
                "flights": len(labels),
                "late_share": labels.mean(),
                "auc": auc(labels, own),
                "log_loss": log_losses(labels, own).mean(),
            }
            summaries.append(names | results | at_cutoff)
    return Study(pd.DataFrame(summaries), pd.DataFrame(curves), significance(examples, seed=seed))


def splits(examples: Examples, seed: int = 0) -> dict[str, Mask]:
    """The training rows of each split that leaves both classes on both sides.

    A random split puts each day's weather on both sides, and so flatters any model of the date.
    """
    days = np.unique(examples.days)
    if not len(days):
        return {}
    found = {
        "random": np.random.default_rng(seed).random(len(examples)) < TRAINING_SHARE,
        "by date": examples.days < days[int(len(days) * TRAINING_SHARE)],
    }
    return {
        name: mask
        for name, mask in found.items()
        if all(0 < examples.labels[side].sum() < side.sum() for side in (mask, ~mask))
    }


def rates(labels: Mask, chances: Floats, cutoffs: Floats) -> pd.DataFrame:
    """What comes of calling a flight late from each cutoff up."""
    late, on_time = np.sort(chances[labels]), np.sort(chances[~labels])
    missed, cleared = np.searchsorted(late, cutoffs), np.searchsorted(on_time, cutoffs)
    caught, accused = len(late) - missed, len(on_time) - cleared
    with np.errstate(invalid="ignore"):
        return pd.DataFrame(
            {
                "cutoff": cutoffs,
                "sensitivity": caught / len(late),
                "specificity": cleared / len(on_time),
                "positive_predictive_value": caught / (caught + accused),
                "negative_predictive_value": cleared / (cleared + missed),
                "accuracy": (caught + cleared) / len(labels),
                "called_late_share": (caught + accused) / len(labels),
            }
        )


def balanced_cutoff(labels: Mask, chances: Floats) -> float:
    """Where sensitivity equals specificity."""
    table = rates(labels, chances, np.quantile(chances, np.linspace(0, 1, 2001)))
    return float(table.cutoff[(table.sensitivity - table.specificity).abs().idxmin()])


def significance(examples: Examples, repeats: int = 500, seed: int = 0) -> pd.DataFrame:
    """For each column, the widest gap between two values' late shares over repeated splits.

    The splits overlap, so the figure is no t statistic. The same figure for shuffled labels shows
    how large chance alone makes it.
    """
    rng = np.random.default_rng(seed)
    shuffled, rows = rng.permutation(examples.labels), []
    for name in PLAIN_COLUMNS:
        codes, levels = pd.factorize(examples.features[name], sort=True, use_na_sentinel=False)
        flights = np.bincount(codes)
        common = flights >= FEWEST_FLIGHTS_OF_A_LEVEL
        if common.sum() < 2:
            continue
        real, by_chance = (
            _gaps(np.bincount(codes, labels).astype(int)[common], flights[common], repeats, rng)
            for labels in (examples.labels, shuffled)
        )
        worst, best = np.unravel_index(real.argmax(), real.shape)
        rows.append(
            {
                "feature": name,
                "levels": common.sum(),
                "significance": real.max(),
                "shuffled_significance": by_chance.max(),
                "best_level": str(levels[common][best]),
                "worst_level": str(levels[common][worst]),
            }
        )
    return pd.DataFrame(sorted(rows, key=lambda row: -row["significance"]))


def _gaps(
    late: NDArray[np.int_], flights: NDArray[np.int_], repeats: int, rng: np.random.Generator
) -> Floats:
    """A split takes each row with a fixed chance, so its counts can be drawn without the rows."""
    shape = (repeats, len(late))
    taken_late = rng.binomial(late, TRAINING_SHARE, shape)
    shares = taken_late / (taken_late + rng.binomial(flights - late, TRAINING_SHARE, shape))
    means, spreads = shares.mean(axis=0), shares.std(axis=0, ddof=1)
    mean_spread = np.add.outer(spreads, spreads) / 2
    gaps = np.subtract.outer(means, means) / np.where(mean_spread > 0, mean_spread, np.inf)
    return np.asarray(gaps * np.sqrt(repeats))
