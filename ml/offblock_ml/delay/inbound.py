"""Which arrival will bring a departure's aircraft, and what that means for the departure.

A frame lists up to `CANDIDATES` inbounds for each row, in columns `inbound<rank>_<name>`.
"""

import re
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator

from offblock_ml.delay.blocks import matrix_of
from offblock_ml.delay.nets import Nets
from offblock_ml.encoding import keys_of, most_common
from offblock_ml.mlp_network import Array, sigmoid

CANDIDATES = 8
FEWEST_PAIRINGS = 200
MOST_CARRIERS = 8
USUAL_TURN_MINUTES = 45
SHARES = (
    "paired_share",
    "paired_lately_share",
    "paired_weekday_share",
    "inbound_paired_share",
    "slots_paired_share",
    "fleet_share",
    "gate_share",
    "is_same_number",
)
STATES = ("has_landed", "is_airborne", "is_overdue", "is_lost")
# In the summary, these say which candidate is meant. They are no evidence.
RANKS = ("inbound_likeliest_rank", "inbound_riskiest_rank")


def column(rank: int, name: str) -> str:
    return f"inbound{rank}_{name}"


def is_column(name: str) -> bool:
    return re.match(r"inbound\d+_", name) is not None


def floats(values: pd.Series) -> Array:
    return np.asarray(values.to_numpy(dtype="f4", na_value=np.nan))


def carrier_flags(X: pd.DataFrame, carriers: NDArray[np.uint64]) -> list[Array]:
    keys = keys_of(X, ["carrier"])
    return [(keys == carrier).astype("f4") for carrier in carriers]


class Candidates:
    """The frame's inbounds as one long list. `row` and `slot` say where each came from."""

    def __init__(self, X: pd.DataFrame) -> None:
        self.X = X
        self.is_listed = ~np.isnan(self._grid("ground_minutes"))
        self.slot, self.row = np.nonzero(self.is_listed)
        self.ground = self["ground_minutes"]
        self.known_delay = self["known_delay_minutes"]
        self.passed_on = self["feeder_delay_minutes"] - self["away_ground_minutes"] + 35
        guess = np.fmax(np.nan_to_num(self["usual_delay_minutes"]), self.passed_on)
        self.slack = self.ground - np.where(np.isnan(self.known_delay), guess, self.known_delay)

    def _grid(self, name: str) -> Array:
        return np.stack([floats(self.X[column(rank + 1, name)]) for rank in range(CANDIDATES)])

    def __getitem__(self, name: str) -> Array:
        return self._grid(name)[self.is_listed]

    def of_departure(self, name: str) -> Array:
        return floats(self.X[name])[self.row]

    def total(self, values: Any) -> Array:
        """The sum over each row's candidates."""
        return np.bincount(self.row, values, len(self.X)).astype("f4")

    def spread(self, values: Array) -> Array:
        """Back to a slot by row grid, with NaN where there is no candidate."""
        grid = np.full(self.is_listed.shape, np.nan, dtype="f4")
        grid[self.is_listed] = values
        return grid


class InboundModel(BaseEstimator):
    """Two small networks: the chance that a candidate is the inbound, and the departure's risk
    if it is. Both learn from the aircraft that finally flew, which is a label and never an input.
    """

    def __init__(self, seed: int = 0) -> None:
        self.seed = seed

    def fit(self, X: pd.DataFrame, lateness: Array, inbound_rank: Array) -> Self:
        self.fit_transform(X, lateness, inbound_rank)
        return self

    def fit_transform(self, X: pd.DataFrame, lateness: Array, inbound_rank: Array) -> pd.DataFrame:
        """`inbound_rank` is 0 where the inbound was no candidate, and NaN where it is unknown."""
        self.carriers_ = most_common(keys_of(X, ["carrier"]), MOST_CARRIERS)
        self.pairing_: Nets | None = None
        self.risk_: Nets | None = None
        listed = Candidates(X)
        of_pairing, of_risk = self._inputs(listed)
        ranks = inbound_rank[listed.row]
        is_known, is_inbound = ~np.isnan(ranks), listed.slot + 1 == ranks
        if is_inbound.sum() >= FEWEST_PAIRINGS:
            pairing = Nets((48, 24), 2, l2=1e-4, seed=self.seed)
            self.pairing_ = pairing.fit(of_pairing[is_known], is_inbound[is_known])
            target = lateness[listed.row][is_inbound]
            # Held back hard: its answers on its own training rows become features of the next.
            self.risk_ = Nets(epochs=6, l2=1e-3, seed=self.seed).fit(of_risk[is_inbound], target)
        return self._summary(listed, of_pairing, of_risk)

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        """For each row, a summary of its inbounds weighted by their chances."""
        listed = Candidates(X)
        return self._summary(listed, *self._inputs(listed))

    def _summary(self, listed: Candidates, of_pairing: Array, of_risk: Array) -> pd.DataFrame:
        chance, risk = self._judge(listed, of_pairing, of_risk)
        mass = listed.total(chance)
        share = chance / np.maximum(mass, 1e-6)[listed.row]
        is_any = np.where(listed.is_listed.any(axis=0), 1, np.nan)
        summary = {
            "mass": mass,
            "risk": listed.total(chance * risk),
            "mean_risk": listed.total(share * risk) * is_any,
            "log_ground": listed.total(share * np.log(listed.ground + 5)) * is_any,
            "slack": listed.total(share * np.arcsinh((listed.slack - 30) / 20)) * is_any,
            "tight": listed.total(chance * (listed.slack < 25)),
            "impossible": listed.total(chance * (listed.slack < 0)),
            "overrun_minutes": listed.total(chance * np.clip(40 - listed.slack, 0, 120)),
            **{name: listed.total(chance * listed[name]) for name in STATES},
            "excess_late_share": listed.total(chance * np.nan_to_num(listed["excess_late_share"])),
        }
        details = {
            "rank": (listed.slot + 1).astype("f4"),
            "chance": chance,
            "risk": risk,
            "ground_minutes": listed.ground,
            "slack_minutes": listed.slack,
            "known_delay_minutes": listed.known_delay,
            "due_minutes_ago": listed["due_minutes_ago"],
            "usual_ground_minutes": listed["usual_ground_minutes"],
        }
        for title, score, names in (
            ("likeliest", chance, list(details)),
            ("riskiest", chance * risk, ["rank", "chance", "risk"]),
        ):
            slots = np.nan_to_num(listed.spread(score), nan=-1).argmax(axis=0)
            best = slots, np.arange(len(slots))
            summary |= {f"{title}_{name}": listed.spread(details[name])[best] for name in names}
        return pd.DataFrame(summary, index=listed.X.index).add_prefix("inbound_")

    def _judge(self, listed: Candidates, of_pairing: Array, of_risk: Array) -> tuple[Array, Array]:
        if self.pairing_ and self.risk_:
            chance, risk = (
                sigmoid(self.pairing_.logits(of_pairing)),
                sigmoid(self.risk_.logits(of_risk)),
            )
        else:
            # No aircraft has been followed yet: go by the shortlist's order, and by the slack.
            chance, risk = 0.5 ** (listed.slot + 1.0), sigmoid((20 - listed.slack) / 12)
        chance = np.where(listed["is_assigned"] == 1, 1, chance)
        return chance / np.maximum(listed.total(chance), 1)[listed.row], risk

    def _inputs(self, listed: Candidates) -> tuple[Array, Array]:
        log_ground = np.log(listed.ground + 5)
        turn = np.nan_to_num(listed.of_departure("usual_turn_minutes"), nan=USUAL_TURN_MINUTES)
        both = [
            log_ground,
            np.arcsinh((listed.slack - 30) / 20),
            np.arcsinh(listed["due_minutes_ago"] / 30),
            np.log(np.maximum(listed.of_departure("horizon_minutes"), 0) + 10),
            *(listed[name] for name in (*STATES, "block_minutes")),
            *map(listed.of_departure, ("distance_miles", "local_minute_of_day")),
            *(flag[listed.row] for flag in carrier_flags(listed.X, self.carriers_)),
        ]
        of_pairing = [
            listed.slot,
            listed.total(None)[listed.row],
            log_ground - np.log(listed["usual_ground_minutes"] + 5),
            log_ground - np.log(listed["inbound_usual_ground_minutes"] + 5),
            *(listed[name] for name in ("is_out_and_back", "is_at_assigned_gate", "rivals")),
            *(listed[name] for name in ("outbound_pairings", "inbound_pairings")),
        ]
        for share in (listed[name] for name in SHARES):
            own = np.nan_to_num(share)
            of_pairing += [np.sqrt(share), listed.total(own)[listed.row] - own]
        of_risk = [
            np.arcsinh((listed.slack - turn + 15) / 15),
            np.arcsinh(listed.known_delay / 15),
            np.arcsinh(listed.passed_on / 20),
            turn,
            *(listed[name] for name in ("usual_delay_minutes", "recent_excess_minutes")),
            *(
                listed[n]
                for n in ("own_excess_minutes", "excess_late_share", "away_ground_minutes")
            ),
            *map(listed.of_departure, ("usual_own_minutes", "airport_arrival_2h_minutes")),
            *map(listed.of_departure, ("far_end_away_6h_minutes", "carrier_departure_3h_minutes")),
        ]
        return matrix_of(both + of_pairing), matrix_of(both + of_risk)
