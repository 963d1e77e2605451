"""The rule, fixed beforehand, by which one recipe replaces another."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from offblock_ml.examples import Examples, Floats, fit, probability
from offblock_ml.metrics import Interval, block_bootstrap, log_losses, summary

CONFIDENCE = 0.9
FEWEST_OF_EACH_CLASS = 20
ENOUGH_ROWS = 3000
SANITY_ROWS = 10_000
SANITY_FEWEST_ROWS = 1000
SANITY_GAP = 0.1
SANITY_LOSS_RATIO = 1.1


@dataclass(frozen=True)
class Lineup:
    """A task's competing recipes, each a function that makes an unfitted estimator."""

    recipes: Mapping[str, Callable[[], Any]]
    baseline: str
    """The recipe to beat, and the one used while history is short."""
    holdout_days: int
    """The days that a contest is judged on. When held back, at most a third of the history."""
    embargo_days: int = 0
    """How long before an event its prediction is made. Training stops that long before a test."""
    block_days: int = 1
    """Rows within so many days are correlated, and are resampled together."""
    fewest_days: int = 14
    fewest_rows: int = 1000
    most_contest_rows: int = 1_000_000
    """A held-back contest fits the recipes on at most this many rows, and judges on as many."""
    origins: int = 1
    """While the held-back rows are few, up to so many windows are judged together. The earlier
    ones are half as long as the last, and each has recipes fitted before it."""
    favourite: str | None = None
    """A recipe that takes over from the baseline as soon as its log loss is the lower of the two.
    On a short history no gap is sure, and waiting for one would keep the worse recipe."""

    def shortage(self, examples: Examples) -> str | None:
        """Why only the baseline can be trusted with these rows, if that is so."""
        days = len(np.unique(examples.days))
        if days >= self.fewest_days and len(examples) >= self.fewest_rows:
            return None
        return (
            f"There is too little history for a contest yet: {days} of {self.fewest_days} days, "
            f"{len(examples):,} of {self.fewest_rows:,} labelled rows."
        )


@dataclass(frozen=True)
class Choice:
    recipe: str
    reason: str
    metrics: dict[str, dict[str, float]] = field(default_factory=dict)
    """Each recipe's results on the days judged. Empty if there was no contest."""
    evidence: str = "held-back"
    predictions: pd.DataFrame | None = field(default=None, compare=False, repr=False)
    """The `day` and `label` of each row judged, and a column of chances for each recipe."""
    estimators: dict[str, Any] = field(default_factory=dict, compare=False, repr=False)
    """The recipes as fitted for a held-back contest's last window, on the rows in `fitted_on`."""
    fitted_on: Examples | None = field(default=None, compare=False, repr=False)


def choose(lineup: Lineup, examples: Examples, incumbent: str | None = None) -> Choice:
    """Fit every recipe before each held-back window, and judge them on all windows together."""
    if shortage := lineup.shortage(examples):
        return Choice(lineup.baseline, shortage)
    days = np.unique(examples.days)
    length = min(lineup.holdout_days, len(days) // 3)
    starts = [days[-length - origin * (length // 2)] for origin in range(lineup.origins)]
    chances = {name: np.full(len(examples), np.nan) for name in lineup.recipes}
    is_judged, fits = np.zeros(len(examples), dtype=bool), []
    for start in starts:
        is_earlier = examples.days < start - np.timedelta64(lineup.embargo_days, "D")
        rarer = np.bincount(examples.labels[is_earlier], minlength=2).min()
        if rarer < FEWEST_OF_EACH_CLASS or is_judged.sum() >= ENOUGH_ROWS:
            break
        sample = examples.where(_at_most(is_earlier, lineup.most_contest_rows))
        fitted = {name: fit(make(), sample) for name, make in lineup.recipes.items()}
        window = _at_most((examples.days >= start) & ~is_judged, lineup.most_contest_rows)
        features = examples.where(window).features
        for name, estimator in fitted.items():
            chances[name][window] = probability(estimator, features)
        is_judged |= window
        fits.append((fitted, sample))
    if not fits:
        return Choice(
            lineup.baseline,
            "One of the two outcomes is too rare in the earlier days to hold a contest.",
        )
    judged = {name: each[is_judged] for name, each in chances.items()}
    choice = judge(lineup, examples.where(is_judged), judged, incumbent)
    return replace(choice, estimators=fits[0][0], fitted_on=fits[0][1])


def _at_most(is_wanted: NDArray[np.bool_], rows: int) -> NDArray[np.bool_]:
    """A repeatable sample of the wanted rows."""
    is_kept = is_wanted.copy()
    is_kept[is_wanted] = np.random.default_rng(0).permutation(is_wanted.sum()) < rows
    return is_kept


def judge(
    lineup: Lineup,
    test: Examples,
    chances: Mapping[str, Floats],
    incumbent: str | None = None,
    evidence: str = "held-back",
) -> Choice:
    """The best recipe by log loss that beats both the incumbent and the baseline, by a paired
    block bootstrap, and is worse than the incumbent on no slice. Otherwise the incumbent,
    or in the baseline's place the lineup's favourite."""
    logged = pd.DataFrame({"day": test.days, "label": test.labels, **chances})
    holder = incumbent if incumbent in chances else lineup.baseline
    assert holder is not None
    # An answer that is no number counts as surely wrong.
    chances = {name: np.where(np.isnan(each), ~test.labels, each) for name, each in chances.items()}
    losses = {name: log_losses(test.labels, each) for name, each in chances.items()}
    metrics = {name: summary(test.labels, each) for name, each in chances.items()}
    blocks = test.days.astype("int64") // lineup.block_days
    window = f"{len(test):,} {evidence} rows from {test.days.min()} to {test.days.max()}"

    def gap_to(rival: str, name: str) -> Interval:
        """As a share of the rival's log loss."""
        gaps = (losses[name] - losses[rival]) / losses[rival].mean()
        return block_bootstrap(gaps, blocks, CONFIDENCE)

    verdict, objections = "stays the champion", []
    if holder == lineup.baseline and (favourite := lineup.favourite) and favourite in losses:
        gap = gap_to(holder, favourite)
        if gap.mean < 0:
            holder, verdict = favourite, f"takes over from {_title(holder)}, {_in_words(gap)}"
    ranked = sorted(losses, key=lambda name: losses[name].mean())
    for name in ranked:
        if name == holder:
            break
        gaps = {
            rival: gap_to(rival, name)
            for rival in dict.fromkeys([holder, lineup.baseline])
            if rival != name
        }
        faults = [
            f"is not surely better than {_title(rival)}, {_in_words(gap)}"
            for rival, gap in gaps.items()
            if gap.high >= 0
        ]
        faults += [
            f"is worse than {_title(holder)} on {title}"
            for title, rows in test.slices.items()
            if len(np.unique(blocks[rows])) > 1
            and block_bootstrap((losses[name] - losses[holder])[rows], blocks[rows], CONFIDENCE).low
            > 0
        ]
        if not faults:
            wins = ", and than ".join(f"{_title(r)}, {_in_words(gap)}" for r, gap in gaps.items())
            reason = f"On {window}, {_title(name)} did better than {wins}."
            return Choice(name, reason, metrics, evidence, logged)
        objections.append(f"The {_title(name).removeprefix('the ')} {faults[0]}.")
    leaders = ", then ".join(
        f"{_title(name)} with {losses[name].mean():.4f}" for name in ranked[:2]
    )
    why = " ".join(objections) or f"First in log loss is {leaders}."
    reason = f"On {window}, {_title(holder)} {verdict}. {why}"
    return Choice(holder, reason, metrics, evidence, logged)


def _title(recipe: str) -> str:
    words = recipe.replace("_", " ")
    return f"the {words}" if words.endswith(("ladder", "rule")) else f"the {words} model"


def _in_words(gap: Interval) -> str:
    mean, low, high = (
        f"{abs(each):.1%} {'more' if each > 0 else 'less'}"
        for each in (gap.mean, gap.low, gap.high)
    )
    return f"with {mean} log loss (probably {high} to {low})"


def sanity(estimator: Any, examples: Examples) -> tuple[dict[str, float], str | None]:
    """The gate for a refit: its results on its own training rows, and what is wrong, if anything.

    A recipe that favours recent days may be off on old ones, so it may pass on the last tenth.
    """
    if not len(examples):
        return {}, None
    sample = examples.where(np.arange(len(examples)) % (len(examples) // SANITY_ROWS + 1) == 0)
    chances = probability(estimator, sample.features)
    if not ((chances >= 0) & (chances <= 1)).all():
        return {}, "gives values that are not probabilities"
    days = np.unique(sample.days)
    recent = sample.days >= days[-max(len(days) // 10, 1)]
    is_judged = len(sample) >= SANITY_FEWEST_ROWS and _misfit(
        sample.labels[recent], chances[recent]
    )
    return summary(sample.labels, chances), _misfit(sample.labels, chances) if is_judged else None


def _misfit(labels: NDArray[np.bool_], chances: Floats) -> str | None:
    rate = labels.mean()
    if abs(chances.mean() - rate) > SANITY_GAP:
        return f"gives a mean chance of {chances.mean():.0%}, where {rate:.0%} came true"
    loss, of_rate = (log_losses(labels, c).mean() for c in (chances, np.full(len(labels), rate)))
    if 0 < rate < 1 and loss > SANITY_LOSS_RATIO * of_rate:
        return f"has a log loss of {loss:.3f}, where the plain rate has {of_rate:.3f}"
    return None
