"""Turns a series of deviations into alerts, by a cumulative sum with a cap on each period."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from offblock_ml.examples import Floats


@dataclass(frozen=True)
class Rule:
    """Each period adds its deviation, less `slack`, to the evidence. At `limit` an alert begins.

    While it lasts the slack is halved, and it ends when the evidence is back at zero, so a problem
    near the threshold does not come and go.
    """

    slack: float
    limit: float
    most_above: float
    """The most that one period counts for, when it is above what was expected. 0 ignores it."""
    most_below: float

    def judge(self, readings: pd.DataFrame) -> pd.DataFrame:
        """Add `is_alerting` and `since_date`, and drop the periods that have no `deviation`."""
        readings = readings[readings.deviation.notna()]
        deviations = readings.deviation.to_numpy(float)
        # When one side takes over from the other, the later start is the present problem.
        began = np.maximum(
            self._beginnings(deviations, self.most_above),
            self._beginnings(-deviations, self.most_below),
        )
        since = readings.index[began].where(began >= 0)
        return readings.assign(is_alerting=began >= 0, since_date=since)

    def _beginnings(self, deviations: Floats, most: float) -> Any:
        """For each period under alert, the position at which the evidence began. Otherwise -1."""
        began = np.full(len(deviations), -1)
        evidence, start, is_on = 0.0, 0, False
        for position, deviation in enumerate(np.minimum(deviations, most).tolist()):
            start = start if evidence else position
            step = deviation - (self.slack / 2 if is_on else self.slack)
            evidence = min(max(evidence + step, 0.0), self.limit)
            is_on = evidence >= self.limit or (is_on and evidence > 0)
            began[position] = start if is_on else -1
        return began


def usual_spread(series: Any, periods: int, prior: float, prior_periods: int) -> Any:
    """The standard deviation of the earlier periods, leaning on `prior` while they are few.

    It is taken from changes, so a lasting shift does not widen it, and from changes over two
    periods, since neighbours are alike.
    """
    changes = series.diff(2).abs().shift().rolling(periods, min_periods=1)
    spread, count = changes.median().fillna(0) / 0.954, changes.count()
    return (count * spread + prior_periods * prior) / (count + prior_periods)


def same_weekday(daily: Any, weeks: int, fewest: int) -> Any:
    """The median over the same weekday of earlier weeks. `daily` has a row for every day."""
    earlier = daily.shift(7)
    parts = (
        part.rolling(weeks, min_periods=fewest).median()
        for _, part in earlier.groupby(earlier.index.day_of_week)
    )
    return pd.concat(parts).sort_index()
