from datetime import date
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from offblock_ml.load_factor import findings
from offblock_ml.load_factor.censored import CensoredRegression
from offblock_ml.load_factor.matrix import Matrix
from offblock_ml.load_factor.own_curve import PickupRule


def test_censored_regression_recovers_the_slope_that_a_ceiling_hides():
    rng = np.random.default_rng(0)
    X = np.column_stack([np.ones(4000), rng.normal(size=4000)])
    truth = X @ [0.1, 0.5] + rng.logistic(0, 0.1, 4000)
    seen = np.minimum(truth, 0.2)
    model = CensoredRegression().fit(X, X[:, :1], seen, truth >= 0.2)
    assert np.linalg.lstsq(X, seen)[0][1] < 0.35
    assert model.slopes_ == pytest.approx([0.1, 0.5], abs=0.02)
    assert model.scale(X[:1, :1]) == pytest.approx([0.1], rel=0.05)


def test_the_scaler_knows_only_its_training_rows():
    train = pd.DataFrame({"x": [1.0, 2.0, 3.0], "absent": np.nan, "route": ["A", "A", "B"]})
    test = pd.DataFrame({"x": [12.0, np.nan], "absent": 5.0, "route": ["B", "new"]})
    matrix = Matrix(["x", "absent"], ["route"]).fit(train)
    assert matrix.transform(test).tolist() == [[10, 0, 0, 1], [0, 0, 0, 0]]


def test_the_pickup_rule_answers_with_no_history():
    loads = pd.DataFrame({"load_ratio": [0.1, 0.9]})
    low, high = PickupRule().fit(loads[:0], []).chance(loads)
    assert 0 < low < 0.5 < high < 1


@pytest.mark.parametrize(
    ("logistic", "mlp", "mlp_on_shifted", "expected"),
    [
        (0.35, 0.25, 0.2, "mlp"),
        (0.35, 0.29, 0.2, "boosting"),
        (0.35, 0.25, 0.4, "boosting"),
        (0.28, 0.31, 0.2, "logistic"),
        (0.20, 0.25, 0.2, "logistic"),
    ],
)
def test_the_decision_rule(logistic, mlp, mlp_on_shifted, expected):
    means = {
        "validation": {"logistic": logistic, "boosting": 0.3, "mlp": mlp},
        "test": {"boosting": 0.3, "mlp": mlp_on_shifted},
    }
    seeds = np.array([[-0.01], [0], [0.01]])
    study = SimpleNamespace(losses=lambda stage, model: means[stage][model] + seeds)
    chosen, why = findings.recommendation(study, {findings.AFTER_STEP: np.array([True])})
    assert chosen == expected
    assert ("loses" in why) == (expected != "mlp")


def test_a_missed_close_costs_the_ratio():
    labels, flagged = np.array([1, 1, 0, 0], bool), np.array([1, 0, 1, 0], bool)
    assert findings.cost(labels, flagged, 4) == 5 / 4


def test_the_shifted_routes_are_sliced_at_the_step():
    rows = SimpleNamespace(
        features=pd.DataFrame({"route": ["A", "A", "B"], "market": "m", "capacity": 9}).assign(
            holiday=[0, 1, 0], event=0
        ),
        outcomes=pd.DataFrame({"load_factor": [0.85, 0.96, 0.95]}),
        days=np.array(["2024-02-29", "2024-03-01", "2024-03-01"], "datetime64[D]"),
    )
    slices = findings.slices_of(rows, findings.Step(["A"], date(2024, 3, 1)), 0.9)
    assert slices[findings.AFTER_STEP].tolist() == [False, True, False]
    assert slices["borderline"].tolist() == [True, False, True]
    assert "event" not in slices
