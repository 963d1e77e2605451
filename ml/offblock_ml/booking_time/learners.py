"""Do other learners get more out of the plain model's seven columns?"""

import time
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import AdaBoostClassifier, GradientBoostingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC

from offblock_ml.booking_time.recipes import PLAIN_COLUMNS
from offblock_ml.booking_time.study import splits
from offblock_ml.examples import Examples
from offblock_ml.metrics import auc

LEARNERS: dict[str, Callable[[], Any]] = {
    "logistic regression": lambda: LogisticRegression(max_iter=300),
    "support vector machine": lambda: LinearSVC(C=0.1, random_state=0),
    "random forest": lambda: RandomForestClassifier(60, min_samples_leaf=20, random_state=0),
    "neural network": lambda: MLPClassifier((32,), max_iter=10, random_state=0),
    "AdaBoost": lambda: AdaBoostClassifier(n_estimators=100, random_state=0),
    "gradient boosting": lambda: GradientBoostingClassifier(random_state=0),
}


def compare(examples: Examples, most_rows: int = 100_000, seed: int = 0) -> pd.DataFrame:
    """Each learner's test AUC on each split of one sample, all from the same dummies."""
    sample = examples.where(np.random.default_rng(seed).permutation(len(examples)) < most_rows)
    columns, labels = sample.features[list(PLAIN_COLUMNS)], sample.labels
    rows: dict[str, dict[str, Any]] = {name: {"learner": name, "seconds": 0} for name in LEARNERS}
    for split, is_training in splits(sample, seed).items():
        dummies = (
            OneHotEncoder(handle_unknown="ignore").fit(columns[is_training]).transform(columns)
        )
        for name, make in LEARNERS.items():
            started = time.process_time()
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                model = make().fit(dummies[is_training], labels[is_training])
            test = dummies[~is_training]
            has_margin = hasattr(model, "decision_function")
            scores = (
                model.decision_function(test) if has_margin else model.predict_proba(test)[:, 1]
            )
            rows[name][f"auc_{split.replace(' ', '_')}"] = auc(labels[~is_training], scores)
            rows[name]["seconds"] += time.process_time() - started
    return pd.DataFrame(rows.values())
