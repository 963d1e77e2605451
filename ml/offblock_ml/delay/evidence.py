"""The tables of a delay backtest: how good, what each idea adds, and what hindsight is worth."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from offblock_ml.delay import inbound
from offblock_ml.delay.inbound import InboundModel
from offblock_ml.examples import Examples, Floats
from offblock_ml.hybrid import SCHEDULE_COLUMNS, Hybrid
from offblock_ml.metrics import auc, summary

SEEDS = (0, 1, 2)
DRAWS = 300
LONGEST_TURN_MINUTES = 300
TURNAROUND = ("horizon_minutes", "inbound_mass", "inbound_log_ground")
INBOUND_DELAY = ("inbound_risk", "inbound_slack", "inbound_tight", "inbound_overrun_minutes")
HINDSIGHT = ("final_ground_minutes", "final_inbound_delay_minutes", "final_slack_minutes")
# Each step, its columns beyond the schedule, and the step that it is compared with.
STEPS = {
    "hybrid": ((), "ladder"),
    "+ inferred turnaround": (TURNAROUND, "hybrid"),
    "+ inbound's known delay": (TURNAROUND + INBOUND_DELAY, "+ inferred turnaround"),
    "hindsight (unattainable)": (HINDSIGHT, "champion"),
}


def scores(predictions: pd.DataFrame) -> pd.DataFrame:
    """One row per model and horizon."""
    rows = []
    for (model, horizon), own in predictions.groupby(["model", "horizon_minutes"], sort=False):
        timed = own.dropna(subset=["delay_minutes", "p90_minutes"])
        rows.append(
            {"model": model, "horizon_minutes": horizon, "flights": len(own)}
            | summary(own.is_late.to_numpy(), own.probability.to_numpy())
            | {"p90_coverage": (timed.delay_minutes <= timed.p90_minutes).mean()}
        )
    order = {name: place for place, name in enumerate(predictions.model.unique())}
    return pd.DataFrame(
        sorted(rows, key=lambda row: (order[row["model"]], -row["horizon_minutes"]))
    )


def ablation(
    train: Examples, test: Examples, pairing: InboundModel, ladder: Floats, champion: Floats
) -> pd.DataFrame:
    """Each step's AUC with its range over seeds, and its gain with a day-block 95% interval."""
    assert train.outcomes is not None
    # One cutoff of each flight, taken in turn from its several, is enough for so few columns.
    turn = train.outcomes.groupby("flight_id").flight_id
    once = train.where(
        (turn.cumcount() == train.outcomes.flight_id % turn.transform("size")).values
    )
    fitted_on, tested_on = _widened(once, pairing), _widened(test, pairing)
    chances = {"ladder": [ladder], "champion": [champion]}
    for step, (columns, _) in STEPS.items():
        models = (Hybrid(SCHEDULE_COLUMNS + columns, seed=seed) for seed in SEEDS)
        chances[step] = [m.fit(fitted_on, once.labels, once.days).chance(tested_on) for m in models]
    rivals = {step: rival for step, (_, rival) in STEPS.items()}
    rivals["champion"] = "+ inbound's known delay"
    order = ["ladder", *list(STEPS)[:-1], "champion", list(STEPS)[-1]]
    rows = []
    for horizon, at in _horizons(test):
        labels = test.labels[at]
        drawn = {
            step: np.mean([_drawn_aucs(labels, each[at], test.days[at]) for each in runs], axis=0)
            for step, runs in chances.items()
        }
        aucs = {step: [auc(labels, each[at]) for each in runs] for step, runs in chances.items()}
        for step in order:
            row: dict[str, Any] = {
                "horizon_minutes": horizon,
                "step": step,
                "auc": np.mean(aucs[step]),
            }
            if len(aucs[step]) > 1:
                row["seed_range"] = np.ptp(aucs[step])
            if rival := rivals.get(step):
                low, high = np.nanquantile(drawn[step] - drawn[rival], [0.025, 0.975])
                gain = row["auc"] - np.mean(aucs[rival])
                is_real = low > 0 and gain > row.get("seed_range", 0)
                verdict = "gain" if is_real else "loss" if high < 0 else "noise"
                row |= {"over": rival, "gain": gain, "low": low, "high": high, "verdict": verdict}
            rows.append(row)
    return pd.DataFrame(rows)


def turnarounds(test: Examples, ladder: Floats, champion: Floats) -> pd.DataFrame:
    """By the time that the aircraft really had between landing and its scheduled departure."""
    assert test.outcomes is not None
    slack = test.outcomes.final_ground_minutes - test.outcomes.final_inbound_delay_minutes
    names = ["under 30 min", "30 to 60 min", "60 to 90 min", "90 min and over"]
    frame = pd.DataFrame(
        {
            "horizon_minutes": test.features.horizon_minutes.astype(int),
            "turnaround": pd.cut(
                inbound.floats(slack), [-np.inf, 30, 60, 90, np.inf], right=False, labels=names
            ),
            "really_late": test.labels,
            "ladder_says": ladder,
            "champion_says": champion,
        }
    )
    groups = frame[frame.horizon_minutes <= 120].groupby(["horizon_minutes", "turnaround"])
    return pd.concat([groups.size().rename("flights"), groups.mean()], axis=1).reset_index()


def pairing_hits(test: Examples, pairing: InboundModel) -> pd.DataFrame:
    """How often the likeliest inbound was the real one, beside a plain count of past pairings."""
    assert test.outcomes is not None
    truth = inbound.floats(test.outcomes.inbound_rank)
    is_turn = inbound.floats(test.outcomes.final_ground_minutes) <= LONGEST_TURN_MINUTES
    learned = inbound.floats(pairing.transform(test.features).inbound_likeliest_rank) == truth
    listed = inbound.Candidates(test.features)
    shares = np.nan_to_num(listed.spread(listed["paired_share"]))
    counted = (shares.argmax(axis=0) + 1 == truth) & (shares.max(axis=0) > 0)
    return pd.DataFrame(
        {
            "horizon_minutes": horizon,
            "turns_under_5h": (at & is_turn).sum(),
            "learned": learned[at & is_turn].mean(),
            "frequency_count": counted[at & is_turn].mean(),
            "on_shortlist": (truth[at & is_turn] > 0).mean(),
            "learned_of_all_inbounds": learned[at & ~np.isnan(truth)].mean(),
        }
        for horizon, at in _horizons(test)
        if (at & is_turn).any()
    )


def _horizons(test: Examples) -> Iterator[tuple[int, NDArray[np.bool_]]]:
    horizons = test.features.horizon_minutes.to_numpy()
    return ((int(horizon), horizons == horizon) for horizon in np.unique(horizons)[::-1])


def _widened(examples: Examples, pairing: InboundModel) -> pd.DataFrame:
    assert examples.outcomes is not None
    final = examples.outcomes.assign(
        final_slack_minutes=lambda o: o.final_ground_minutes - o.final_inbound_delay_minutes
    )
    parts = [examples.features, pairing.transform(examples.features), final[list(HINDSIGHT)]]
    return pd.concat(parts, axis=1)


def _drawn_aucs(labels: NDArray[np.bool_], chances: Floats, days: NDArray[np.datetime64]) -> Floats:
    """The AUC in each resample of whole days. Every model gets the same resamples."""
    day = np.unique(days, return_inverse=True)[1]
    count = day.max() + 1
    # wins[i, j]: the pairs of a late flight of day i and a punctual one of day j that are in order.
    wins = np.zeros((count, count))
    for other in range(count):
        punctual = np.sort(chances[~labels & (day == other)])
        late = chances[labels]
        below = punctual.searchsorted(late, "left") + punctual.searchsorted(late, "right")
        wins[:, other] = np.bincount(day[labels], below / 2, count)
    times = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), DRAWS)
    pairs = (times @ np.bincount(day, labels, count)) * (times @ np.bincount(day, ~labels, count))
    return np.asarray(((times @ wins) * times).sum(axis=1) / np.where(pairs, pairs, np.nan))
