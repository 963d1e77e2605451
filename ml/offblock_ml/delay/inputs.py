"""Turns a frame of features into the numbers that the rotation network reads."""

import re
from collections.abc import Mapping
from typing import Self

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype
from sklearn.base import BaseEstimator

from offblock_ml.delay.inbound import Candidates, floats, grid, is_column
from offblock_ml.delay.outcomes import Lessons
from offblock_ml.delay.rotation_network import Indices, Rows
from offblock_ml.encoding import keys_of, most_common, positions
from offblock_ml.mlp_network import Array

Columns = Mapping[str, Array]
SCALING_ROWS = 20_000
BLOCK_ROWS = 16_384
MOST_CARRIERS = 20
USUAL_TURN_MINUTES = 45
# What is happening now says little about tomorrow, and a few weeks of days cannot teach how little.
# So each such input fades with the lead time, to a half at so many minutes.
FADING = {
    r"_[2-4]h_|_overdue$": 400,
    r"^(visibility|ceiling|wind|precipitation|is_severe|dewpoint|temperature)_": 400,
    r"_8h_": 700,
    r"_24h_": 1440,
}
ORIGIN_FADING = 240
# With fewer airport days, an input is left out if so much of its variance lies between them.
FEWEST_AIRPORT_DAYS, MOST_SHARE_BETWEEN_DAYS = 70, 0.6


class Scaler(BaseEstimator):
    """Standardises columns, pulls in their tails, and marks their gaps.

    A value beyond those of the training rows counts as the furthest of them.
    """

    def fit(self, columns: Columns) -> Self:
        self.names_, self.gappy_, rows, patterns = [], [], [], set()
        for name, values in columns.items():
            is_gap = np.isnan(values)
            if is_gap.sum() >= 0.998 * len(values):
                continue
            low, middle, high = np.quantile(values[~is_gap], [0.001, 0.5, 0.999])
            if low < high:
                seen = values[~is_gap].clip(low, high)
                spread = np.abs(seen - middle).mean() + 0.25 * seen.std()
                pulled = _pulled_in((seen - middle) / spread)
                self.names_.append(name)
                rows.append([low, high, middle, spread, pulled.mean(), pulled.std()])
            if is_gap.mean() > 0.002 and is_gap.tobytes() not in patterns:
                patterns.add(is_gap.tobytes())
                self.gappy_.append(name)
        self.scales_ = np.array(rows, "f4").reshape(-1, 6).T[:, :, None]
        return self

    def transform(self, columns: Columns, rows: int) -> Array:
        """A row for each column kept, then one for each kind of gap."""
        low, high, middle, spread, mean, deviation = self.scales_
        values = np.array([columns[n] for n in self.names_], "f4").reshape(len(self.names_), rows)
        values = _pulled_in((values.clip(low, high) - middle) / spread)
        values -= mean
        values /= deviation
        np.copyto(values, 0, where=np.isnan(values))
        gaps = np.array([np.isnan(columns[n]) for n in self.gappy_], "f4")
        return np.vstack([values, gaps.reshape(len(self.gappy_), rows)])


def _pulled_in(values: Array) -> Array:
    return np.asarray(values / np.sqrt(1 + 0.5 * np.abs(values)))


class Inputs(BaseEstimator):
    def fit(self, lessons: Lessons) -> Self:
        X = lessons.parts[0]
        some = np.arange(0, len(X), len(X) // SCALING_ROWS + 1)
        sample, is_warm = X.iloc[some], lessons.is_warm[some]
        names = [
            name
            for name in X
            if is_numeric_dtype(X[name]) and not is_column(name) and name != "horizon_minutes"
        ]
        thin = _too_thin_to_learn(sample[names][is_warm], lessons.airport_days[some][is_warm])
        self.columns_ = [name for name in names if name not in thin]
        self.carriers_ = most_common(keys_of(sample, ["carrier"]), MOST_CARRIERS)
        self.departures_ = Scaler().fit(self._of_departures(sample))
        self.candidates_ = Scaler().fit(_of_candidates(Candidates(sample)))
        return self

    def transform(self, *frames: pd.DataFrame) -> Rows:
        """A block at a time, so that the work stays in the processor's cache."""
        counts = np.concatenate(
            [(~np.isnan(grid(X, "ground_minutes"))).sum(axis=1) for X in frames]
        )
        blocks = (
            X.iloc[at : at + BLOCK_ROWS] for X in frames for at in range(0, len(X), BLOCK_ROWS)
        )
        return Rows.joined(map(self._block, blocks), counts)

    def places(self, names: list[str]) -> list[int]:
        """Where these features stand among a departure's inputs."""
        return [place for place, name in enumerate(self.departures_.names_) if name in names]

    def _block(self, X: pd.DataFrame) -> Rows:
        listed, lead = Candidates(X), np.maximum(floats(X.horizon_minutes), 0)
        own = self.departures_.transform(self._of_departures(X), len(X))
        for pattern, minutes in FADING.items():
            fading = [n for n in self.departures_.names_ if re.search(pattern, n)]
            own[self.places(fading)] *= minutes / (minutes + lead)
        carrier = positions(self.carriers_, keys_of(X, ["carrier"]))
        flags = carrier == np.arange(len(self.carriers_))[:, None]
        if "weekday" in self.columns_:
            flags = np.vstack([flags, floats(X.weekday) == np.arange(1, 8)[:, None]])
        candidates = self.candidates_.transform(_of_candidates(listed), len(listed.row))
        # A file of departures alone has no candidates, and a network needs some input.
        candidates = np.vstack([candidates, np.ones((1, len(listed.row)), "f4")])
        is_assigned = listed.columns["is_assigned"] == 1
        return Rows(np.vstack([own, flags]).T, candidates.T, listed.counts, is_assigned)

    def _of_departures(self, X: pd.DataFrame) -> Columns:
        turn = floats(X.local_minute_of_day) * np.float32(2 * np.pi / 1440)
        return {name: floats(X[name]) for name in self.columns_} | {
            "lead": log_lead(floats(X.horizon_minutes)),
            "hour_sine": np.sin(turn),
            "hour_cosine": np.cos(turn),
        }


def _too_thin_to_learn(inputs: pd.DataFrame, airport_days: Indices) -> list[str]:
    """The columns that describe a whole day, if there are too few days to learn from them.

    A storm makes thousands of flights late, and yet is one event. A network would take them for
    thousands of cases, and explain them by the weekday or by the calm week before.
    """
    if len(np.unique(airport_days)) >= FEWEST_AIRPORT_DAYS:
        return []
    between = inputs.groupby(airport_days).transform("mean").var()
    return list(inputs.columns[between > MOST_SHARE_BETWEEN_DAYS * inputs.var()])


def log_lead(minutes: Array) -> Array:
    return np.asarray(np.log(np.maximum(minutes, 0) + 20))


def _of_candidates(listed: Candidates) -> Columns:
    columns = dict(listed.columns)
    lead = np.maximum(listed.of_departure("horizon_minutes"), 0)
    ground = columns["ground_minutes"]
    slack = ground - columns["expected_delay_minutes"]
    turn = np.nan_to_num(listed.of_departure("route_turn_minutes"), nan=USUAL_TURN_MINUTES)
    for name in ("origin_departure_minutes", "origin_toward_minutes", "second_origin_minutes"):
        columns[name] = columns[name] * ORIGIN_FADING / (ORIGIN_FADING + lead)
    return columns | {
        "ground_minutes": np.log(ground + 5),
        "usual_ground_minutes": _log_ratio(ground, columns["usual_ground_minutes"]),
        "onward_ground_minutes": _log_ratio(ground, columns["onward_ground_minutes"]),
        "onward_top_share": columns["onward_top_share"] - columns["paired_share"],
        "due_minutes_ago": np.arcsinh(columns["due_minutes_ago"] / 30),
        "second_due_off_minutes_ago": np.arcsinh(columns["second_due_off_minutes_ago"] / 30),
        "second_slack_minutes": np.arcsinh((columns["second_slack_minutes"] - 30) / 20),
        "third_slack_minutes": np.arcsinh((columns["third_slack_minutes"] - 30) / 20),
        "slack": np.arcsinh((slack - 30) / 20),
        "spare": np.arcsinh((slack - turn + 15) / 15),
        "overrun": np.clip(turn - slack, 0, 40),
        "lead": log_lead(lead),
        "slot": listed.slot.astype("f4"),
        "rivals": listed.counts[listed.row].astype("f4"),
        "turn": turn,
        "minute_of_day": listed.of_departure("local_minute_of_day"),
        "tight_share": listed.of_departure("flight_tight_share"),
    }


def _log_ratio(ground: Array, usual: Array) -> Array:
    return np.asarray(np.log((np.minimum(ground, 300) + 5) / (np.maximum(usual, 0) + 5)))
