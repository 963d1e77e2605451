"""The rule, fixed beforehand, by which one recipe replaces another."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from offblock_ml.examples import Examples, Floats, fit, probability
from offblock_ml.metrics import block_bootstrap, log_losses, summary

CONFIDENCE = 0.9
FEWEST_OF_EACH_CLASS = 20


@dataclass(frozen=True)
class Lineup:
    """A task's competing recipes, each a function that makes an unfitted estimator."""

    recipes: Mapping[str, Callable[[], Any]]
    baseline: str
    """The recipe to beat, and the one used while history is short."""
    holdout_days: int
    """The recent window held back for a contest; at most a third of the history."""
    embargo_days: int = 0
    """How long before an event its prediction is made. Training stops that long before a test."""
    block_days: int = 1
    """Rows within so many days are correlated, and are resampled together."""
    fewest_days: int = 14
    fewest_rows: int = 1000


@dataclass(frozen=True)
class Choice:
    recipe: str
    reason: str
    metrics: dict[str, dict[str, float]] = field(default_factory=dict)
    """Each recipe's results on the held-back window. Empty if there was no contest."""


def choose(lineup: Lineup, examples: Examples, incumbent: str | None = None) -> Choice:
    """Fit every recipe before the held-back window, and judge them on it."""
    days = np.unique(examples.days)
    if len(days) < lineup.fewest_days or len(examples) < lineup.fewest_rows:
        return Choice(
            lineup.baseline,
            f"Too little history for a contest: {len(days)} of {lineup.fewest_days} days, "
            f"{len(examples):,} of {lineup.fewest_rows:,} labelled rows.",
        )
    start = days[-min(lineup.holdout_days, len(days) // 3)]
    train = examples.where(examples.days < start - np.timedelta64(lineup.embargo_days, "D"))
    test = examples.where(examples.days >= start)
    if min(train.labels.sum(), (~train.labels).sum()) < FEWEST_OF_EACH_CLASS:
        return Choice(lineup.baseline, "Too few rows of one class for a contest.")
    chances = {
        name: probability(fit(make(), train), test.features)
        for name, make in lineup.recipes.items()
    }
    return judge(lineup, test, chances, incumbent)


def judge(
    lineup: Lineup, test: Examples, chances: Mapping[str, Floats], incumbent: str | None = None
) -> Choice:
    """The best recipe by log loss that beats both the incumbent and the baseline, by a paired
    block bootstrap, and is worse than the incumbent on no slice. Otherwise the incumbent."""
    holder = incumbent if incumbent in chances else lineup.baseline
    assert holder is not None
    losses = {name: log_losses(test.labels, each) for name, each in chances.items()}
    metrics = {name: summary(test.labels, each) for name, each in chances.items()}
    blocks = test.days.astype("int64") // lineup.block_days
    window = f"{len(test):,} held-back rows, {test.days.min()} to {test.days.max()}"
    objections = []
    for name in sorted(losses, key=lambda name: losses[name].mean()):
        if name == holder:
            break
        gaps = {
            rival: block_bootstrap(losses[name] - losses[rival], blocks, CONFIDENCE)
            for rival in dict.fromkeys([holder, lineup.baseline])
            if rival != name
        }
        faults = [f"is not surely better than {r} ({g})" for r, g in gaps.items() if g.high >= 0]
        faults += [
            f"is worse than {holder} on {title}"
            for title, rows in test.slices.items()
            if len(np.unique(blocks[rows])) > 1
            and block_bootstrap((losses[name] - losses[holder])[rows], blocks[rows], CONFIDENCE).low
            > 0
        ]
        if not faults:
            wins = ", ".join(f"{rival} by {gap}" for rival, gap in gaps.items())
            return Choice(name, f"On {window}, {name} beats {wins} in log loss.", metrics)
        objections.append(f"{name} {faults[0]}")
    why = "; ".join(objections) or "it has the lowest log loss"
    return Choice(holder, f"On {window}, {holder} stays: {why}.", metrics)
