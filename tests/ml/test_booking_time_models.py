"""The additive model, its scorecard and its study, each against a slow and obvious twin."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, precision_score, recall_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from offblock_ml.booking_time import learners, scorecard, study
from offblock_ml.booking_time.additive import Additive
from offblock_ml.booking_time.recipes import PLAIN_COLUMNS, logistic
from offblock_ml.examples import Examples, as_days, probability


@pytest.fixture(scope="module")
def flights():
    """Lateness grows with the hour, and each day has a weather of its own."""
    rng, rows = np.random.default_rng(0), 12_000
    offsets = rng.integers(60, size=rows)
    dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(offsets, "D")
    frame = pd.DataFrame(
        {
            "month": dates.month,
            "day_of_month": dates.day,
            "weekday": dates.day_of_week + 1,
            "carrier": rng.choice(["AA", "NA", "ZZ"], rows),
            "origin": rng.choice(["JFK", "EWR"], rows),
            "destination": rng.choice(["LAX", "SFO", "ORD"], rows),
            "local_hour": rng.integers(6, 22, rows),
            "padding": np.where(rng.random(rows) < 0.2, np.nan, rng.normal(5, 10, rows)),
        }
    )
    odds = (frame.local_hour - 24) / 8 + rng.normal(size=60)[offsets] - frame.padding.fillna(5) / 30
    return Examples(frame, (rng.logistic(size=rows) < odds).to_numpy(), as_days(dates))


def test_the_plain_model_is_scikit_learns_even_for_unseen_values(flights):
    X = flights.features[list(PLAIN_COLUMNS)]
    twin = make_pipeline(
        OneHotEncoder(handle_unknown="ignore"), LogisticRegression(tol=1e-9, max_iter=2000)
    ).fit(X, flights.labels)
    ours = logistic().fit(X, flights.labels)
    for rows in X, X.assign(month=12, carrier="QQ"):
        assert probability(ours, rows) == pytest.approx(probability(twin, rows), abs=0.01)


def test_the_scorecard_gives_the_estimators_chances(flights):
    X = flights.features.assign(near=lambda f: f.day_of_month.where(f.day_of_month < 4))
    terms = {"carrier": 1.0, "near": 1.0, "carrier & origin & local_hour": 5.0}
    model = Additive(terms, ["padding"]).fit(X, flights.labels)
    asked = X.head(60).assign(origin=["JFK", "XXX"] * 30)
    rows = asked.astype({"near": "Int64"}).astype(object).where(asked.notna(), None)
    found = [scorecard.chance(model.scorecard(), row) for row in rows.to_dict("records")]
    assert found == pytest.approx(model.chance(asked), abs=1e-12)
    assert model.slopes_[0] < -0.01


def test_recent_rows_count_for_more():
    X, days = pd.DataFrame({"carrier": ["AA"] * 400}), as_days([0] * 200 + [100] * 200)
    model = Additive({"carrier": 1.0}, half_life_days=50).fit(X, np.arange(400) >= 200, days)
    assert model.chance(X)[0] == pytest.approx(0.8, abs=0.001)


@pytest.mark.parametrize("labels", [[True], [False, False]])
def test_one_class_and_an_empty_column_still_give_a_chance(labels):
    X = pd.DataFrame({"carrier": "AA", "padding": [np.nan] * len(labels)})
    assert 0 < Additive({"carrier": 1.0}, ["padding"]).fit(X, labels).chance(X)[0] < 1


def test_a_random_split_flatters_and_the_cutoff_balances(flights):
    found = study.study(flights).splits.set_index(["split", "rows"])
    assert found.auc["random", "test"] > found.auc["by date", "test"] + 0.03
    assert found.flights["random", "train"] == pytest.approx(0.6 * len(flights), rel=0.02)
    trained = found.loc["random", "train"]
    assert trained.sensitivity == pytest.approx(trained.specificity, abs=0.002)


def test_rates_at_a_cutoff(flights):
    chances, labels = flights.features.local_hour.to_numpy() / 24, flights.labels
    (row,), called = study.rates(labels, chances, np.array([0.5])).itertuples(), chances >= 0.5
    assert (row.sensitivity, row.specificity, row.accuracy) == pytest.approx(
        (
            recall_score(labels, called),
            recall_score(~labels, ~called),
            accuracy_score(labels, called),
        )
    )
    assert (row.positive_predictive_value, row.negative_predictive_value) == pytest.approx(
        (precision_score(labels, called), precision_score(~labels, ~called))
    )


def test_significance_equals_that_of_really_splitting(flights):
    rng, hours = np.random.default_rng(1), flights.features.local_hour
    taken = (rng.random(len(flights)) < 0.6 for _ in range(500))
    shares = pd.DataFrame(pd.Series(flights.labels)[t].groupby(hours).mean() for t in taken)
    mean, spread = shares.mean(), shares.std()
    twin = max((mean[a] - mean[b]) / (spread[a] + spread[b]) * 2 for a in shares for b in shares)
    found = study.significance(flights).set_index("feature")
    assert found.significance["local_hour"] == pytest.approx(twin * np.sqrt(500), rel=0.1)
    assert found.significance["local_hour"] > 3 * found.shuffled_significance["local_hour"]
    assert found.significance["local_hour"] > 5 * found.significance["origin"]


def test_every_learner_finds_the_signal(flights):
    found = learners.compare(flights, most_rows=3000)
    assert list(found.learner) == list(learners.LEARNERS)
    assert (found.auc_random > 0.55).all()
