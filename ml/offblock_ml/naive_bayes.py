"""Naive Bayes for categorical attributes, with m-estimates."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin

from offblock_ml.examples import Floats


class NaiveBayes(ClassifierMixin, BaseEstimator):
    """P(value | class) is (matches + m * p) / (rows + m), where p is one over the number of values
    that the attribute takes in training.

    An unseen value has no matches. A missing value is left out, in training and in scoring.
    """

    def __init__(self, m: float = 3.0) -> None:
        self.m = m

    def fit(self, X: pd.DataFrame, y: Any, sample_weight: Any = None) -> Self:
        """With `sample_weight`, a row stands for that many."""
        if not self.m >= 0:
            raise ValueError(f"m must be zero or more, not {self.m}.")
        self.classes_, classes = np.unique(np.asarray(y), return_inverse=True)
        weights = np.ones(len(X)) if sample_weight is None else np.asarray(sample_weight, float)
        self.priors_ = np.bincount(classes, weights) / weights.sum()
        self.values_, self.counts_ = {}, {}
        for name in X.columns:
            codes, values = pd.factorize(X[name])
            # One spare row at the end, with no matches, answers for every unseen value.
            counts = np.zeros((len(values) + 1, len(self.classes_)))
            np.add.at(counts, (codes[codes >= 0], classes[codes >= 0]), weights[codes >= 0])
            self.values_[name], self.counts_[name] = values.tolist(), counts
        return self

    def likelihoods(self, X: pd.DataFrame, name: str) -> Floats:
        """P(value | class) of one attribute, for each row and class."""
        values, counts = self.values_[name], self.counts_[name]
        matches = counts[pd.Index(values).get_indexer(X[name])]
        with np.errstate(invalid="ignore"):
            estimates = (matches + self.m / max(len(values), 1)) / (counts.sum(axis=0) + self.m)
        return np.where(X[name].isna().to_numpy()[:, None], 1.0, np.nan_to_num(estimates))

    def scores(self, X: pd.DataFrame) -> Floats:
        """P(class) times each P(value | class), for each row and class. Not normalised."""
        return np.exp(self._log_scores(X))

    def predict_proba(self, X: pd.DataFrame) -> Floats:
        """With m = 0 every class can be ruled out, and then the priors stand."""
        logs = self._log_scores(X)
        logs[np.isneginf(logs).all(axis=1)] = np.log(self.priors_)
        return np.asarray(softmax(logs, axis=1))

    def predict(self, X: pd.DataFrame) -> NDArray[Any]:
        return np.asarray(self.classes_[self.predict_proba(X).argmax(axis=1)])

    def _log_scores(self, X: pd.DataFrame) -> Floats:
        logs = np.tile(np.log(self.priors_), (len(X), 1))
        with np.errstate(divide="ignore"):
            for name in self.values_:
                logs += np.log(self.likelihoods(X, name))
        return logs
