"""Calibration and skill on matured labels.

The unit of evidence is the period, never the flight: the flights of one day share its weather.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from offblock_ml.monitors.evidence import Rule, usual_spread

FEWEST_ROWS = 10
# Gaps that are small in log odds, or in skill, do not matter however steady they are.
SMALLEST_SPREAD, SMALLEST_SKILL_SPREAD = 0.2, 0.03
PRIOR_SPREAD, PRIOR_SKILL_SPREAD = 0.35, 0.06


@dataclass(frozen=True)
class Cadence:
    unit: str
    calibration: Rule
    skill: Rule
    history_periods: int
    prior_periods: int
    recent_days: int
    """How many days a recalibration is fitted on."""
    swing: float = 1.0
    """How many times further than a late share this share moves, in log odds, in a usual period."""


# Bad weather makes flights late for a day or two, and nothing makes them early so: it takes three
# days with more delay than forecast to raise an alert, and two with less.
DAILY = Cadence("day", Rule(1, 3.5, 2.5, 3), Rule(0.5, 5, 0, 2), 56, 7, 4)
# Cancellations are rare and come in bunches.
DAILY_CANCELLATIONS = replace(DAILY, swing=3.0)
MONTHLY = Cadence("month", Rule(1, 2, 5, 5), Rule(1, 2, 0, 5), 24, 6, 45)


def calibration(outcomes: pd.DataFrame, cadence: Cadence) -> pd.DataFrame:
    """From rows of `period_date`, `subject_id`, `label`, `raw` and `issued` chances."""
    means = _by_period(
        outcomes, observed=outcomes.label, expected=outcomes.raw, issued=outcomes.issued
    )
    rows = means.sample_rows
    gap = logit(_away_from_ends(means.observed, rows)) - logit(
        _away_from_ends(means.expected, rows)
    )
    by_chance = 1 / np.sqrt(rows * _variance(_away_from_ends(means.expected, rows)))
    prior, smallest = cadence.swing * PRIOR_SPREAD, cadence.swing * SMALLEST_SPREAD
    spread = usual_spread(gap, cadence.history_periods, prior, cadence.prior_periods)
    deviation = gap / np.maximum(spread, by_chance).clip(lower=smallest)
    return cadence.calibration.judge(means.assign(deviation=deviation))


def skill(outcomes: pd.DataFrame, cadence: Cadence) -> pd.DataFrame:
    """The share of the `baseline`'s squared error that the `issued` chances removed."""
    own, base = ((outcomes[name] - outcomes.label) ** 2 for name in ("issued", "baseline"))
    means = _by_period(outcomes, own=own, base=base, squared_gain=(base - own) ** 2)
    gained = (1 - means.own / means.base).where(means.base > 0)
    by_chance = np.sqrt(means.squared_gain / means.sample_rows) / means.base
    spread = usual_spread(
        gained, cadence.history_periods, PRIOR_SKILL_SPREAD, cadence.prior_periods
    )
    deviation = gained / np.maximum(spread, by_chance).clip(lower=SMALLEST_SKILL_SPREAD)
    readings = means[["sample_rows"]].assign(observed=gained, expected=0.0, deviation=deviation)
    return cadence.skill.judge(readings)


def _by_period(outcomes: pd.DataFrame, **values: Any) -> pd.DataFrame:
    """Means. A flight forecast several times counts once in `sample_rows`."""
    means = pd.DataFrame(values).astype(float).groupby(outcomes.period_date).mean()
    means["sample_rows"] = outcomes.groupby("period_date").subject_id.nunique()
    return means[means.sample_rows >= FEWEST_ROWS]


def _away_from_ends(share: Any, rows: Any) -> Any:
    return (share * rows + 0.5) / (rows + 1)


def _variance(share: Any) -> Any:
    return share * (1 - share)
