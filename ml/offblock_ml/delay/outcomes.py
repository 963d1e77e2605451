"""The three things that are forecast of a flight, and the rows from which they are learned."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from offblock_ml.delay.inbound import floats
from offblock_ml.examples import Days, Floats, as_days
from offblock_ml.mlp_network import Array

DEPARTURE, ARRIVAL, CANCELLATION = OUTCOMES = ("departure", "arrival", "cancellation")
LABELS = {DEPARTURE: "is_late", ARRIVAL: "is_late_arrival", CANCELLATION: "is_cancelled"}
MINUTES = {DEPARTURE: "delay_minutes", ARRIVAL: "arrival_delay_minutes"}
LATE_MINUTES = 15
# With fewer of either class, an outcome is left to the ladder.
FEWEST_OF_EACH_CLASS = 60
BLOCK_DAYS = 7
# On the first days of a history the records are still empty, unlike on any day that is forecast.
WARM_UP_DAYS = 4


@dataclass(frozen=True)
class Lessons:
    """The rows of flights that left, then those of cancelled ones. NaN marks what is unknown."""

    parts: list[pd.DataFrame]
    """The inputs of each of the two, which are too large to be copied into one frame."""
    known: pd.DataFrame
    """A column for each label, for the minutes, and for the `inbound_rank`."""
    days: Days
    flights: pd.DataFrame
    """Every flight of those days once, with its labels, where the rows are only a sample."""
    calendar: Days
    fold_count: int

    @classmethod
    def of(
        cls,
        X: pd.DataFrame,
        y: Any,
        days: Days,
        outcomes: pd.DataFrame,
        extras: Mapping[str, pd.DataFrame],
    ) -> "Lessons":
        calendar = np.sort(as_days(pd.unique(days)))
        flights, cancelled = (
            rows[np.isin(as_days(rows.day), calendar)]
            for rows in (extras["flights"], extras["cancelled"])
        )
        # Where the rows have been thinned, the cancelled ones must be thinned as much.
        odds = flights.is_cancelled.sum() / max((~flights.is_cancelled).sum(), 1)
        cancelled = cancelled[
            np.random.default_rng(0).permutation(len(cancelled)) < 1.1 * odds * len(X)
        ]
        left = outcomes.assign(is_late=y, is_cancelled=False)
        names = [*LABELS.values(), *MINUTES.values(), "inbound_rank"]
        known = pd.concat(
            [
                pd.DataFrame({name: floats(left[name]) for name in names}),
                pd.DataFrame({"is_cancelled": np.ones(len(cancelled), "f4")}),
            ],
            ignore_index=True,
        )
        every_day = np.concatenate([days, as_days(cancelled.day)])
        folds = 3 if len(X) > 150_000 else 5
        return cls([X, cancelled[X.columns]], known, every_day, flights, calendar, folds)

    def __len__(self) -> int:
        return len(self.days)

    def columns(self, names: list[str]) -> pd.DataFrame:
        return pd.concat([part[names] for part in self.parts], ignore_index=True)

    def labels(self, outcome: str) -> Array:
        return floats(self.known[LABELS[outcome]])

    def minutes(self, outcome: str) -> Array:
        return floats(self.known[MINUTES[outcome]])

    def is_learnable(self, outcome: str) -> bool:
        if len(self.calendar) <= self.fold_count:
            return False
        labels = self.labels(outcome)[self.is_warm]
        return bool(min((labels == 0).sum(), (labels == 1).sum()) >= FEWEST_OF_EACH_CLASS)

    def has_both_classes_in_each_half(self, outcome: str) -> bool:
        """One storm can hold all of a history's cancellations."""
        labels = self.labels(outcome)
        halves = labels[self.half], labels[~self.half]
        return all((own == label).sum() >= 10 for own in halves for label in (0, 1))

    @cached_property
    def lead(self) -> Array:
        """In minutes."""
        return floats(self.columns(["horizon_minutes"]).horizon_minutes)

    @cached_property
    def airport_days(self) -> NDArray[np.intp]:
        """A number from 0 that the rows of one airport on one day share."""
        groups = self.columns(["airport"]).groupby(["airport", self.days], sort=False)
        return np.asarray(groups.ngroup(), np.intp)

    @cached_property
    def folds(self) -> NDArray[np.intp]:
        return self.fold_of(self.days)

    @property
    def half(self) -> NDArray[np.bool_]:
        return np.asarray(self.folds % 2 == 0)

    @cached_property
    def is_warm(self) -> NDArray[np.bool_]:
        return np.asarray(self.days >= self.calendar[min(WARM_UP_DAYS, len(self.calendar) // 5)])

    def fold_of(self, days: Days) -> NDArray[np.intp]:
        """Whole runs of days are held out together, since one day's weather is the next one's."""
        length = max(min(BLOCK_DAYS, len(self.calendar) // (self.fold_count + 1)), 1)
        return (
            (len(self.calendar) - 1 - self.calendar.searchsorted(days)) // length % self.fold_count
        )


Scores = dict[str, Floats]
"""For each outcome, a matrix with a row for each flight. A member's own are in log odds."""
