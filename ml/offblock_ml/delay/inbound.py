"""The arrivals that may bring a departure's aircraft.

A frame lists up to `CANDIDATES` of them for each row, in columns `inbound<rank>_<name>`.
"""

import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from offblock_ml.mlp_network import Array

CANDIDATES = 7


def column(rank: int, name: str) -> str:
    return f"inbound{rank}_{name}"


def is_column(name: str) -> bool:
    return re.match(r"inbound\d+_", name) is not None


def floats(values: pd.Series) -> Array:
    if values.dtype == "f4":
        return np.asarray(values)
    return np.asarray(values.to_numpy(dtype="f4", na_value=np.nan))


def grid(X: pd.DataFrame, name: str) -> Array:
    """One column of every candidate, by row and place, with NaN where there is none."""
    return np.column_stack([floats(X[column(rank + 1, name)]) for rank in range(CANDIDATES)])


class Candidates:
    """The frame's inbounds as one long list, in which each row's lie together."""

    def __init__(self, X: pd.DataFrame) -> None:
        prefix = column(1, "")
        names = [name.removeprefix(prefix) for name in X if name.startswith(prefix)]
        wide = [column(rank + 1, name) for rank in range(CANDIDATES) for name in names]
        values = X[wide].to_numpy("f4", na_value=np.nan).T.reshape(CANDIDATES, len(names), len(X))
        self.X = X
        self.row, self.slot = np.nonzero(~np.isnan(values[:, names.index("ground_minutes")].T))
        self.counts = np.bincount(self.row, minlength=len(X))
        listed = self.slot * len(X) + self.row
        self.columns = {name: values[:, at].ravel()[listed] for at, name in enumerate(names)}

    def of_departure(self, name: str) -> Array:
        return floats(self.X[name])[self.row]


def summary(X: pd.DataFrame, chances: Array) -> pd.DataFrame:
    """For each row, its inbounds' times averaged by the chance that each is the one."""
    ground = grid(X, "ground_minutes")
    slack = ground - grid(X, "expected_delay_minutes")
    mass = chances.sum(axis=1)

    def expected(values: NDArray[Any]) -> Array:
        return np.asarray(np.nansum(chances * values, axis=1))

    whole = np.where(mass > 0, mass, np.nan)
    return pd.DataFrame(
        {
            "inbound_mass": mass,
            "inbound_log_ground": expected(np.log(ground + 5)) / whole,
            "inbound_slack": expected(np.arcsinh((slack - 30) / 20)) / whole,
            "inbound_tight": expected(slack < 25),
            "inbound_overrun_minutes": expected(np.clip(40 - slack, 0, 120)),
        },
        index=X.index,
    )
