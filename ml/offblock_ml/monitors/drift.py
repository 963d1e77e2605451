"""Input drift, as an effect size against comparable days."""

from typing import Any

import numpy as np
import pandas as pd

from offblock_ml.monitors.evidence import Rule, same_weekday

WEEKS, FEWEST_WEEKS = 6, 3
SPREAD_DAYS, FEWEST_SPREAD_DAYS = 84, 10
YEAR_DAYS = 364
LARGEST_EFFECT = 99
# The smallest effect that counts as one deviation, so that many rows cannot make a trifle an alert.
SMALLEST_EFFECT = 0.2
# One day that is far out is enough, or two or three that are less so.
ONE_MEASURE = Rule(slack=1.25, limit=2, most_above=4, most_below=4)
# With a hundred measures one is always unusual, and a storm moves dozens for two or three days.
MANY_MEASURES = Rule(slack=2, limit=7, most_above=4, most_below=4)


def drift(summaries: pd.DataFrame, rule: Rule) -> dict[str, pd.DataFrame]:
    """Readings by measure, from rows of `period_date`, `measure`, `sample_rows`, `mean` and
    `variance`.

    A day is compared with the same weekday of the last weeks. With a year of history, it may also
    have moved from them as far as it did a year ago, so the season raises nothing.
    """
    wide = summaries.pivot(index="period_date", columns="measure").astype(float).asfreq("D")
    mean, variance, rows = wide["mean"], wide["variance"], wide["sample_rows"]
    usual = same_weekday(mean, WEEKS, FEWEST_WEEKS)
    move = mean - usual
    seasonal = move.rolling(7, min_periods=4, center=True).mean().shift(YEAR_DAYS).fillna(0)
    expected = usual + move.clip(seasonal.clip(upper=0), seasonal.clip(lower=0))
    between_rows = np.sqrt((_earlier(variance).mean() + variance) / 2 + _earlier(mean).var())
    # The four-fifths point of a normal variable's size is 1.28. Some days before the present are
    # left out, so that a shift does not hide itself.
    between_days = move.abs().shift(7).rolling(SPREAD_DAYS, FEWEST_SPREAD_DAYS).quantile(0.8) / 1.28
    usual_rows = _earlier(rows).median()
    thinness = (1 / rows - 1 / usual_rows).clip(lower=0)
    spread = np.sqrt(between_days**2 + between_rows**2 * thinness)
    gap = (mean - expected).round(9)
    deviation = _ratio(gap, np.maximum(spread, SMALLEST_EFFECT * between_rows))
    effect = _ratio(gap, between_rows)
    columns = {
        "sample_rows": rows,
        "observed": mean,
        "expected": expected,
        "effect": effect,
        "deviation": deviation,
    }
    return {
        name: rule.judge(pd.DataFrame({title: each[name] for title, each in columns.items()}))
        for name in mean.columns
    }


def _earlier(daily: pd.DataFrame) -> Any:
    return daily.shift().rolling(7 * WEEKS, min_periods=2)


def _ratio(gap: pd.DataFrame, scale: pd.DataFrame) -> pd.DataFrame:
    """A measure that never varied has a scale of zero, and any change in it is the largest."""
    return (gap / scale).mask((gap == 0) & scale.notna(), 0).clip(-LARGEST_EFFECT, LARGEST_EFFECT)
