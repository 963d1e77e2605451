"""Trains and runs the rotation networks: one for each fold of days that it leaves out."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.base import BaseEstimator

from offblock_ml.delay.inbound import CANDIDATES, floats
from offblock_ml.delay.inputs import Inputs
from offblock_ml.delay.outcomes import (
    ARRIVAL,
    CANCELLATION,
    DEPARTURE,
    LATE_MINUTES,
    Lessons,
    Scores,
)
from offblock_ml.delay.rotation_network import DESCRIPTION_SIZE, Indices, RotationNetwork, Rows
from offblock_ml.examples import Floats, recency
from offblock_ml.mlp_network import Adam, Array, Network

BATCH_ROWS = 512
PIECE_ROWS, BLOCK_ROWS = 16_384, 1024
FEWEST_STEPS = 300
# With few rows the same ones come round many times, so the penalty is at least this over the rows.
PENALTY_ROWS = 200
# In training, a share of a departure's inputs is blanked, so that none can single out a day.
# The share is `DROPOUT_ROWS` over the rows, and at most `MOST_DROPOUT`.
DROPOUT_ROWS, MOST_DROPOUT = 40_000, 0.25
THREADS = 2
LEARNING_RATE = 8e-3
# An inbound's times cannot tell one day from another, so its network needs little holding back.
INBOUND_PENALTY_SHARE = 0.1
PAIRING_WEIGHT = 0.12
# Each output but the last learns whether a delay reaches so many minutes, and has this weight.
# The labels are soft, so that 12 minutes late is nearly late: a day's flights say more that way.
THRESHOLDS = {
    DEPARTURE: {LATE_MINUTES: 1.5, 0: 0.3, 5: 0.4, 30: 0.4, 60: 0.3},
    ARRIVAL: {LATE_MINUTES: 0.7, 0: 0.3, 45: 0.3},
}
CANCELLATION_WEIGHT = 2.0
OUTPUTS = {DEPARTURE: slice(0, 5), ARRIVAL: slice(5, 8), CANCELLATION: slice(8, 9)}


@dataclass(frozen=True)
class Judgement:
    scores: Scores
    inbound_chances: Array
    """By row and place on the shortlist."""


class Networks(BaseEstimator):
    """The learning rate falls to zero. The penalty and dropout take early stopping's place."""

    def __init__(
        self,
        epochs: float = 3,
        l2: float = 3e-4,
        half_lives_days: Sequence[int] = (120, 60, 240, 30, 120),
        seed: int = 0,
    ) -> None:
        self.epochs = epochs
        self.l2 = l2
        self.half_lives_days = half_lives_days
        self.seed = seed

    def fit(self, lessons: Lessons) -> Self:
        self.fit_out_of_fold(lessons)
        return self

    def fit_out_of_fold(self, lessons: Lessons) -> Scores:
        """Fit, and score each row by the network that left its day out."""
        self.inputs_ = Inputs().fit(lessons)
        rows, folds = self.inputs_.transform(*lessons.parts), lessons.folds
        targets, weights = _targets(lessons)
        ranks = floats(lessons.known.inbound_rank)
        logits = np.empty(targets.shape)

        def fit_fold(fold: int) -> tuple[RotationNetwork, Array]:
            rng = np.random.default_rng([self.seed, fold])
            half_life = self.half_lives_days[fold % len(self.half_lives_days)]
            chances = recency(lessons.days, half_life) * (lessons.is_warm & (folds != fold))
            used = np.flatnonzero(chances)
            steps = max(FEWEST_STEPS, int(self.epochs * len(used) / BATCH_ROWS))
            batches = _drawn(used, chances[used], steps, rng)
            rates = ((targets * weights)[used].sum(axis=0) + 1) / (weights[used].sum(axis=0) + 2)
            network = RotationNetwork.initial(rows, rates, rng)
            l2 = max(self.l2, PENALTY_ROWS / len(used))
            dropout = min(MOST_DROPOUT, DROPOUT_ROWS / len(used))
            _train(network, rows, batches, (targets, weights, ranks), l2, dropout, rng)
            for block in _blocks(np.flatnonzero(folds == fold)):
                logits[block] = network.forward(rows.take(block)).logits
            inputs = network.forward(rows.take(batches[:8].ravel())).departure_layers[0]
            return network, inputs[:, -DESCRIPTION_SIZE:].mean(axis=0)

        with ThreadPoolExecutor(THREADS + 1) as pool:
            networks, usual = zip(*pool.map(fit_fold, range(lessons.fold_count)), strict=True)
        self.sizes_ = networks[0].inbound.sizes, networks[0].departure.sizes
        self.parameters_ = [(n.inbound.parameters, n.departure.parameters) for n in networks]
        self.usual_inbound_ = np.array(usual)
        return {outcome: logits[:, outputs] for outcome, outputs in OUTPUTS.items()}

    def judge(self, X: pd.DataFrame) -> Judgement:
        networks = self._networks()
        logits = np.zeros((len(X), networks[0].departure.sizes[-1]))
        chances = np.zeros((len(X), CANDIDATES))

        def fill(block: Indices, rows: Rows) -> None:
            for done in (network.forward(rows) for network in networks):
                logits[block] += done.logits / len(networks)
                chances[block[rows.row], rows.slot] += done.chances / len(networks)

        self._for_each_block(X, fill)
        scores = {outcome: logits[:, own].round(5) for outcome, own in OUTPUTS.items()}
        return Judgement(scores, chances.round(5))

    def effects(self, X: pd.DataFrame, topics: Mapping[str, list[str]]) -> pd.DataFrame:
        """By how much each topic's features move the log odds of leaving late, against being
        ordinary. The inbounds are a topic too, named `inbound`."""
        places = {topic: self.inputs_.places(names) for topic, names in topics.items()}
        networks, effects = self._networks(), np.zeros((len(X), len(topics) + 1))

        def fill(block: Indices, rows: Rows) -> None:
            for network, usual in zip(networks, self.usual_inbound_, strict=True):
                done, head = network.forward(rows), network.departure
                inputs = done.departure_layers[0].copy()
                inputs[:, -DESCRIPTION_SIZE:] -= usual
                for at, own in enumerate([*places.values(), list(range(-DESCRIPTION_SIZE, 0))]):
                    ordinary = done.departure_layers[0].copy()
                    ordinary[:, own] -= inputs[:, own]
                    effects[block, at] += done.logits[:, 0] - head.logits(ordinary)

        self._for_each_block(X, fill)
        return pd.DataFrame((effects / len(networks)).round(5), X.index, [*topics, "inbound"])

    def _networks(self) -> list[RotationNetwork]:
        return [
            RotationNetwork(
                *(Network(s, p.astype("f8")) for s, p in zip(self.sizes_, pair, strict=True))
            )
            for pair in self.parameters_
        ]

    def _for_each_block(self, X: pd.DataFrame, work: Callable[[Indices, Rows], None]) -> None:
        """A matrix product rounds a row by its place among the others. So that a forecast does
        not depend on which flights are scored with it, this is in float64, to be rounded."""

        def one_piece(start: int) -> None:
            rows = self.inputs_.transform(X.iloc[start : start + PIECE_ROWS])
            for block in _blocks(np.arange(len(rows))):
                work(start + block, rows.take(block, "f8"))

        with ThreadPoolExecutor(THREADS) as pool:
            list(pool.map(one_piece, range(0, len(X), PIECE_ROWS)))


def _blocks(rows: Indices) -> Iterator[Indices]:
    return (rows[start : start + BLOCK_ROWS] for start in range(0, len(rows), BLOCK_ROWS))


def _drawn(rows: Indices, weights: Floats, steps: int, rng: np.random.Generator) -> Indices:
    """Batches in which each row comes as nearly as can be in proportion to its weight."""
    shares = weights.cumsum() / weights.sum()
    marks = (np.arange(steps * BATCH_ROWS) + rng.random()) / (steps * BATCH_ROWS)
    chosen = rows[np.minimum(shares.searchsorted(marks), len(rows) - 1)]
    return rng.permutation(chosen).reshape(steps, BATCH_ROWS)


def _targets(lessons: Lessons) -> tuple[Array, Array]:
    """What each output should say of each row, and its weight: zero where that is unknown."""
    targets, weights = [], []
    for outcome, thresholds in THRESHOLDS.items():
        labels, minutes = lessons.labels(outcome), lessons.minutes(outcome)
        # Some providers give minutes only for late flights.
        stand_in = np.where(np.isnan(minutes), 30 * labels, minutes)
        for threshold, weight in thresholds.items():
            targets.append(expit((stand_in - threshold + 0.5) / (3 + threshold / 5)))
            weights.append(weight)
    targets.append(lessons.labels(CANCELLATION))
    stacked = np.column_stack(targets).astype("f4")
    known = ~np.isnan(stacked) * np.array([*weights, CANCELLATION_WEIGHT], "f4")
    return np.nan_to_num(stacked), known


def _train(
    network: RotationNetwork,
    rows: Rows,
    batches: Indices,
    answers: tuple[Array, Array, Array],
    l2: float,
    dropout: float,
    rng: np.random.Generator,
) -> None:
    parts = network.inbound, network.departure
    adams = [Adam(part.parameters, LEARNING_RATE) for part in parts]
    for step, batch in enumerate(batches):
        targets, weights, ranks = (each.take(batch, axis=0) for each in answers)
        own = rows.take(batch)
        is_kept = rng.random(own.departures.shape, "f4") >= dropout
        network.backward(
            replace(own, departures=own.departures * is_kept / (1 - dropout)),
            targets,
            weights,
            ranks,
            PAIRING_WEIGHT,
            (l2 * INBOUND_PENALTY_SHARE, l2),
        )
        for part, adam in zip(parts, adams, strict=True):
            adam.learning_rate = LEARNING_RATE * (1 - step / len(batches))
            adam.step(part.gradient)
            if step % 64 == 0:
                adam.flush()
