"""Whether the data keeps coming: how many rows, and what share of them is complete."""

import numpy as np
import pandas as pd

from offblock_ml.monitors.evidence import Rule, same_weekday

# One day that is four deviations short is enough, since a day not collected may be lost for good.
# A surplus costs nothing by waiting, and takes two days.
VOLUME = Rule(slack=2, limit=2, most_above=3.5, most_below=10)
SHARE = Rule(slack=2, limit=2, most_above=0, most_below=10)
# Holidays take up to a third off a schedule.
SMALLEST_VOLUME_SPREAD = 0.1
SMALLEST_SHARE_SPREAD = 0.05
FEWEST_ROWS = 10


def volume(counts: pd.Series) -> pd.DataFrame:
    """From a count for every day, zeros included. Empty days set no standard for later ones."""
    delivered = counts.where(counts > 0).astype(float)
    lately = counts.shift().rolling(7, min_periods=3).median()
    # A source that has never delivered on this weekday is not expected to.
    expected = same_weekday(delivered, 5, 2).fillna(lately.where(np.arange(len(counts)) < 14))
    expected = expected.where(expected >= FEWEST_ROWS)
    spread = np.maximum(SMALLEST_VOLUME_SPREAD * expected, np.sqrt(expected))
    readings = pd.DataFrame({"sample_rows": counts, "observed": counts, "expected": expected})
    return VOLUME.judge(readings.assign(deviation=(counts - expected) / spread))


def share(part: pd.Series, whole: pd.Series, at_least: float = 0.0) -> pd.DataFrame:
    """A share that should stay at its level of the last weeks, and never be under `at_least`."""
    whole = whole[whole >= FEWEST_ROWS]
    observed = (part[whole.index] / whole).astype(float)
    expected = observed.shift().rolling(56, min_periods=3).median().clip(lower=at_least)
    spread = np.sqrt(expected * (1 - expected) / whole).clip(lower=SMALLEST_SHARE_SPREAD)
    readings = pd.DataFrame({"sample_rows": whole, "observed": observed, "expected": expected})
    return SHARE.judge(readings.assign(deviation=(observed - expected) / spread))
