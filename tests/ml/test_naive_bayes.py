import numpy as np
import pandas as pd
import pytest

from offblock_ml.naive_bayes import NaiveBayes


def table(text):
    frame = pd.DataFrame([row.split() for row in text.split(",")])
    return frame.iloc[:, :-1], frame.iloc[:, -1]


TEN = """DFW ORD DL Y, DFW ORD DL N, DFW ORD DL Y, LAX ORD DL N, LAX ORD UA Y, LAX LGA UA N,
    LAX LGA UA Y, LAX LGA DL N, DFW LGA UA N, DFW ORD UA Y"""
EIGHT = """SEA ATL WN poor N, SEA BOS AA good Y, SEA ATL UA poor Y, SFO BOS WN poor Y,
    SFO ATL AA good N, SFO BOS UA poor Y, SFO BOS UA good N, SEA BOS WN poor Y"""


@pytest.mark.parametrize(
    ("rows", "m", "case", "on_time", "late"),
    [(TEN, 3, "DFW LGA DL", 0.06921, 0.03845), (EIGHT, 4, "SEA ATL WN good", 0.01749, 0.01429)],
    ids=["ten", "eight"],
)
def test_worked_examples(rows, m, case, on_time, late):
    model, asked = NaiveBayes(m).fit(*table(rows)), pd.DataFrame([case.split()])
    assert model.scores(asked)[0] == pytest.approx([on_time, late], abs=1e-5)
    assert model.predict_proba(asked)[0, 1] == pytest.approx(late / (late + on_time), abs=1e-3)
    assert list(model.predict(asked)) == ["N"]


def test_an_unseen_value_has_no_matches_and_a_missing_one_is_left_out():
    scores = NaiveBayes(3).fit(*table(TEN)).scores(pd.DataFrame([["XXX", None, None]]))
    assert scores[0] == pytest.approx([0.5 * 1.5 / 8] * 2)


def test_with_every_class_ruled_out_the_priors_stand():
    model = NaiveBayes(0).fit(*table(EIGHT))
    assert model.predict_proba(pd.DataFrame([["X"] * 4]))[0] == pytest.approx([3 / 8, 5 / 8])


def test_a_weight_is_that_many_rows():
    (X, y), weights = table(TEN), np.arange(1, 11)
    repeated = NaiveBayes().fit(X.loc[X.index.repeat(weights)], y.repeat(weights))
    assert NaiveBayes().fit(X, y, weights).scores(X) == pytest.approx(repeated.scores(X))
