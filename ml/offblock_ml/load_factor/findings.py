"""What a finished study shows. Tables of one number per flight use each model's first seed."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from offblock_ml.examples import Examples, Floats
from offblock_ml.load_factor.design import OWN_PICKUPS
from offblock_ml.load_factor.own_curve import LEARNERS
from offblock_ml.load_factor.study import Study
from offblock_ml.metrics import block_bootstrap, calibration_error, log_losses

COST_RATIOS = (1, 2, 4)
AFTER_STEP = "shifted routes, after the step"

Slices = dict[str, NDArray[np.bool_]]


@dataclass(frozen=True)
class Step:
    """Routes on which competitors added seats, and the day that they did."""

    routes: Collection[str]
    day: date


def scoreboard(study: Study) -> pd.DataFrame:
    """Means over seeds, with the spread of the log loss between them."""
    runs = study.experiments().query("stage in ('validation', 'test')")
    groups = runs.groupby(["stage", "model"], sort=False)
    table = groups[["log_loss", "brier", "pr_auc", "roc_auc"]].mean()
    table.insert(1, "seed_sd", groups.log_loss.std())
    order = ["stage", "log_loss"]
    return table.reset_index().sort_values(order, ascending=False, kind="stable")


def differences(study: Study) -> pd.DataFrame:
    """Paired gaps in test log loss, with 95% intervals from resampling departure weeks."""
    losses = {name: study.losses("test", name).mean(axis=0) for name in study.first_seeds("test")}
    ranked = sorted(LEARNERS, key=lambda name: losses[name].mean())
    weeks = (study.split.test.days.astype("int64") + 3) // 7
    pairs = [*pairwise(ranked), (ranked[0], ranked[2]), ("champion", ranked[0])]
    return pd.DataFrame(
        {"model": one, "minus": other, **vars(block_bootstrap(losses[one] - losses[other], weeks))}
        for one, other in pairs
    )


def slices_of(rows: Examples, step: Step | None, full_at: float) -> Slices:
    assert rows.outcomes is not None
    step = step or Step((), date.max)
    X, is_after = rows.features, rows.days >= np.datetime64(step.day)
    is_shifted = X.route.isin(step.routes).to_numpy()
    found = {
        **{f"market {name}": X.market == name for name in sorted(X.market.unique())},
        **{f"{n} seats": X.capacity == n for n in sorted(X.capacity.value_counts().index[:8])},
        "shifted routes, before the step": is_shifted & ~is_after,
        AFTER_STEP: is_shifted & is_after,
        "borderline": (rows.outcomes.load_factor - full_at).abs() <= 0.05 + 1e-9,
        "holiday": X.holiday > X.holiday.min(),
        "event": X.event > X.event.min(),
    }
    return {name: np.asarray(keep, dtype=bool) for name, keep in found.items() if keep.any()}


def by_slice(study: Study, slices: Slices, cost_ratio: float) -> pd.DataFrame:
    """Recall is at the threshold that validation gives for `cost_ratio`."""
    rows = []
    for model, trial in study.first_seeds("test").items():
        threshold = cheapest_threshold(study, model, cost_ratio)
        for name, keep in slices.items():
            labels, chances = study.split.test.labels[keep], trial.chances[keep]
            rows.append(
                {
                    "slice": name,
                    "model": model,
                    "flights": len(labels),
                    "log_loss": log_losses(labels, chances).mean(),
                    "predicted": chances.mean(),
                    "observed": labels.mean(),
                    "calibration_error": calibration_error(labels, chances),
                    "recall": (chances[labels] >= threshold).mean() if labels.any() else np.nan,
                }
            )
    return pd.DataFrame(rows)


def recommendation(study: Study, slices: Slices) -> tuple[str, str]:
    """The choice among the three learners, and why.

    The MLP must beat boosting on validation by more than two seed standard deviations, and be no
    worse on the shifted routes. Otherwise the better of boosting and logistic regression wins.
    Those routes are judged on test rows, after their step, so no champion rests on this choice.
    """
    seeds = {name: study.losses("validation", name).mean(axis=1) for name in LEARNERS}
    gain = seeds["boosting"].mean() - seeds["mlp"].mean()
    variances = [np.var(seeds[name], ddof=len(seeds[name]) > 1) for name in ("boosting", "mlp")]
    bar = 2 * np.sqrt(np.mean(variances))
    why = (
        f"On validation the MLP's log loss is {abs(gain):.4f} {'below' if gain > 0 else 'above'} "
        f"boosting's, and it must be more than {bar:.4f} below."
    )
    is_no_worse = True
    if AFTER_STEP in slices:
        net, trees = (
            study.losses("test", name)[:, slices[AFTER_STEP]].mean() for name in ("mlp", "boosting")
        )
        is_no_worse = net <= trees
        why += f" On the test's shifted routes it has {net:.4f}, and boosting {trees:.4f}."
    if gain <= bar or not is_no_worse:
        other = min(("logistic", "boosting"), key=lambda name: seeds[name].mean())
        return other, f"The MLP loses. {why}"
    if seeds["logistic"].mean() <= seeds["mlp"].mean():
        return "logistic", f"The MLP beats boosting, but loses to logistic regression. {why}"
    return "mlp", f"The MLP wins. {why}"


def cost(labels: NDArray[np.bool_], is_flagged: NDArray[np.bool_], ratio: float) -> Floats:
    """Per flight: 1 for a wrong close, and `ratio` for a missed one."""
    return np.asarray(((is_flagged & ~labels) + ratio * (~is_flagged & labels)).mean(axis=-1))


def cheapest_threshold(study: Study, model: str, ratio: float) -> float:
    thresholds = np.arange(1, 100) / 100
    is_flagged = study.first_seeds("validation")[model].chances >= thresholds[:, None]
    return float(thresholds[cost(study.split.validation.labels, is_flagged, ratio).argmin()])


def costs(study: Study) -> pd.DataFrame:
    test, rows = study.split.test, []
    weeks = (np.ptp(test.days.astype("int64")) + 1) / 7
    for ratio in COST_RATIOS:
        for model, trial in study.first_seeds("test").items():
            threshold = cheapest_threshold(study, model, ratio)
            is_flagged = trial.chances >= threshold
            rows.append(
                {
                    "cost_ratio": ratio,
                    "model": model,
                    "threshold": threshold,
                    "cost_per_flight": float(cost(test.labels, is_flagged, ratio)),
                    "flagged_per_week": is_flagged.sum() / weeks,
                }
            )
    return pd.DataFrame(rows)


def perturbation(study: Study, cost_ratio: float) -> pd.DataFrame:
    """How many test flights are flagged if each one's own decision-day bookings are 5% off."""
    X, rows = study.split.test.features, []
    for model, trial in study.first_seeds("test").items():
        threshold = cheapest_threshold(study, model, cost_ratio)
        row = {"model": model, "flagged": int((trial.chances >= threshold).sum())}
        for name, change in (("minus_5_percent", -0.05), ("plus_5_percent", 0.05)):
            moved = {c: X[c] + change * X.load_ratio for c in ("load_ratio", *OWN_PICKUPS)}
            row[name] = int((trial.predictor(X.assign(**moved)) >= threshold).sum())
        rows.append(row)
    return pd.DataFrame(rows)


def embargo_effect(study: Study) -> pd.DataFrame:
    """Validation log loss when training may also use outcomes that were not yet known."""
    kept, ignored = (
        np.array([study.losses(stage, name)[0].mean() for name in LEARNERS])
        for stage in ("validation", "no embargo")
    )
    columns = {"with_embargo": kept, "embargo_ignored": ignored, "change": ignored - kept}
    return pd.DataFrame({"model": list(LEARNERS), **columns})
