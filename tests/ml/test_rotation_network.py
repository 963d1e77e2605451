"""The rotation network's arithmetic, the ladder as a floor, and flights that are overdue."""

import numpy as np
import pytest
from scipy.special import expit, logit

from offblock_ml.delay import overdue
from offblock_ml.delay.floor import Floor
from offblock_ml.delay.minutes import STEPS
from offblock_ml.delay.rotation_network import RotationNetwork, Rows
from offblock_ml.examples import as_days
from offblock_ml.metrics import log_losses


def test_the_gradients_are_those_of_the_loss():
    rng = np.random.default_rng(0)
    counts, ranks = np.array([2, 0, 3, 1, 1, 2]), np.array([2, 0, np.nan, 0, np.nan, 1])
    is_assigned = np.arange(9) == 6
    rows = Rows(rng.normal(size=(6, 4)), rng.normal(size=(9, 5)), counts, is_assigned)
    targets, weights = rng.random((6, 3)), rng.random((6, 3))
    network = RotationNetwork.initial(rows, np.full(3, 0.3), rng)
    network = RotationNetwork(
        *(
            type(part)(part.sizes, rng.normal(0, 0.2, len(part.parameters)))
            for part in (network.inbound, network.departure)
        )
    )

    def loss():
        done = network.forward(rows)
        of_outputs = weights * (np.logaddexp(0, done.logits) - targets * done.logits)
        none = 1 - rows.total(done.chances)
        of_truth = [done.chances[1], none[1], none[3], done.chances[7]]
        return (of_outputs.sum() - 0.4 * np.log(of_truth).sum()) / 6

    network.backward(rows, targets, weights, ranks, 0.4, (0, 0))
    for part in network.inbound, network.departure:
        for at in rng.choice(len(part.parameters), 60):
            before = loss()
            part.parameters[at] += 1e-7
            assert (loss() - before) / 1e-7 == pytest.approx(part.gradient[at], abs=1e-5)
    assert network.forward(rows).chances[6] == pytest.approx(1)


def days_of(seed, signal, day_signal):
    """A model whose score is worth `signal` near departure, and far ahead fits only some days."""
    rng, rows = np.random.default_rng(seed), 12_000
    day, lead = rng.integers(20, size=rows), rng.choice([30.0, 1500.0], rows)
    ladder, score = rng.normal(-1.4, 0.6, rows), rng.normal(size=rows)
    worth = np.where(lead < 100, signal, day_signal[day])
    labels = rng.random(rows) < expit(ladder + worth * score)
    return ladder, (ladder + score)[:, None], lead, labels, as_days(day)


def fitted_floor(rows, level=0.0):
    """The ladder's rate is `level` above that of the rows, in log odds."""
    return Floor(expit(logit(rows[3].mean()) + level)).fit(*rows)


def test_tomorrow_s_forecast_keeps_the_level_of_all_the_ladder_s_days():
    rows = days_of(0, 1.0, np.ones(20))
    plain, raised = (logit(fitted_floor(rows, level).chance(*rows[:3])) for level in (0, 0.3))
    is_far = rows[2] > 100
    assert (raised - plain)[is_far].min() > 0.2
    assert (raised - plain)[~is_far].max() < 0.05


def test_a_model_is_trusted_by_its_evidence_at_each_lead_time():
    lucky = np.where(np.arange(20) < 2, 2.0, 0)
    floor = fitted_floor(days_of(0, 1.0, lucky))
    near, far = floor.trust(np.array([30, 1500]))
    assert near > 0.85
    assert far < 0.3
    ladder, scores, lead, labels, _ = days_of(1, 1.0, np.zeros(20))
    own, base = (log_losses(labels, c) for c in (floor.chance(ladder, scores, lead), expit(ladder)))
    assert own[lead > 100].mean() < 1.005 * base[lead > 100].mean()
    assert own[lead < 100].mean() < 0.9 * base[lead < 100].mean()


def test_with_no_trust_the_answer_is_the_ladder_s():
    floor = fitted_floor(days_of(0, 1.0, np.zeros(20)))
    floor.trust_[:] = 0
    assert floor.chance(logit([0.3]), np.array([[4.0]]), np.array([60.0])) == pytest.approx(0.3)


def reaches(survival, minutes):
    return survival[0, overdue.FINE_STEPS.searchsorted(minutes)]


EXPONENTIAL = np.exp(-STEPS.clip(0) / 30)[None]


@pytest.mark.parametrize("waited", [1, 10, 40, 100])
def test_an_overdue_flight_has_the_delays_that_are_left(waited):
    leaves = overdue.departure(EXPONENTIAL, np.array([waited]), 0)
    for minutes in 15, 60, 120:
        assert reaches(leaves, minutes) == pytest.approx(min(np.exp((waited - minutes) / 30), 1))
    arrives = overdue.arrival(leaves, np.array([-10.0, 10.0]))
    assert reaches(arrives, 120) == pytest.approx((reaches(leaves, 130) + reaches(leaves, 110)) / 2)


def test_where_reports_go_missing_a_long_silence_is_not_taken_for_a_long_delay():
    late = [reaches(overdue.departure(EXPONENTIAL, np.array([m]), 0.1), 15) for m in (20, 900)]
    assert late[0] > 0.9
    assert late[1] == pytest.approx(np.exp(-0.5))
