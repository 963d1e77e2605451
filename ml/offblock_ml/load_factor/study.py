"""The comparison of the models: one split, one matrix, and every run on record."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

from offblock_ml.examples import Examples, Floats, probability
from offblock_ml.load_factor.matrix import Matrix
from offblock_ml.load_factor.own_curve import PickupRule, Prevalence, boosting, logistic, mlp
from offblock_ml.metrics import log_losses, summary

C_VALUES = (0.01, 0.1, 1.0, 10.0, 100.0, 1000.0, 10000.0)
L2_VALUES = (1e-4, 1e-3, 1e-2)
TUNING_SEEDS = 3
MOST_ROUNDS = 300
SIZES = (0.1, 0.25, 0.5)

Predictor = Callable[[pd.DataFrame], Floats]


@dataclass(frozen=True)
class Split:
    train: Examples
    validation: Examples
    history: Examples
    """All that was known at the first test prediction. Models are refitted on it for the test."""
    test: Examples


@dataclass(frozen=True)
class Trial:
    """One fitted model, and its chances on the rows of its stage."""

    stage: str
    model: str
    seed: int
    setting: dict[str, float]
    training_rows: int
    predictor: Predictor
    chances: Floats
    curve: list[tuple[float, float]] = field(default_factory=list)


def measures(labels: Any, chances: Floats) -> dict[str, float]:
    """The usual summary. Full flights are the minority, so it gains the PR-AUC."""
    found = summary(labels, chances)
    found["roc_auc"] = found.pop("auc")
    found["pr_auc"] = float(average_precision_score(labels, chances)) if labels.any() else np.nan
    return found


class Study:
    """Stages are `tuning`, `validation`, `size`, `no embargo` and `test`. Only the last sees the
    test rows, with every setting already fixed."""

    def __init__(self, split: Split, seeds: int = 5) -> None:
        self.split = split
        self.seeds = seeds
        self.trials: list[Trial] = []

    def run(self) -> "Study":
        train, validation = self.split.train, self.split.validation
        for stage, rows in (("validation", train), ("test", self.split.history)):
            for name, rule in (("prevalence", Prevalence()), ("pickup_rule", PickupRule())):
                self.add(stage, name, rule.fit(rows.features, rows.labels), len(rows))
        tuned = list(self._tune(_Bench(train)))
        self.trials += tuned
        firsts = [trial for trial in tuned if trial.seed == 0]
        for share in SIZES:
            recent = train.where(np.arange(len(train)) >= len(train) * (1 - share))
            if 0 < recent.labels.sum() < len(recent):
                bench = _Bench(recent)
                self.trials += [
                    bench.stopped("size", t.model, 0, t.setting, validation) for t in firsts
                ]
        history = self.split.history
        too_late = _Bench(history.where(history.days < validation.days.min()))
        self.trials += [
            too_late.stopped("no embargo", t.model, 0, t.setting, validation) for t in firsts
        ]
        bench = _Bench(history)
        self.trials += [bench.refitted(trial, self.split.test) for trial in tuned]
        return self

    def add(self, stage: str, name: str, estimator: Any, training_rows: int) -> None:
        """Enter an estimator over frames, fitted on the rows that its stage allows."""

        def predictor(features: pd.DataFrame) -> Floats:
            return probability(estimator, features)

        chances = predictor(self.rows_of(stage).features)
        self.trials.append(Trial(stage, name, 0, {}, training_rows, predictor, chances))

    def rows_of(self, stage: str) -> Examples:
        return self.split.test if stage == "test" else self.split.validation

    def first_seeds(self, stage: str) -> dict[str, Trial]:
        return {t.model: t for t in self.trials if t.stage == stage and t.seed == 0}

    def losses(self, stage: str, model: str) -> Floats:
        """A row for each seed, and a column for each flight."""
        own = [t.chances for t in self.trials if (t.stage, t.model) == (stage, model)]
        return log_losses(self.rows_of(stage).labels, np.array(own))

    def experiments(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "stage": trial.stage,
                "model": trial.model,
                "seed": trial.seed,
                "setting": ", ".join(f"{name}={value:g}" for name, value in trial.setting.items()),
                "training_rows": trial.training_rows,
                **measures(self.rows_of(trial.stage).labels, trial.chances),
            }
            for trial in self.trials
        )

    def _tune(self, bench: "_Bench") -> Iterator[Trial]:
        """Each learner at its best setting on validation, once for each seed that matters."""
        validation = self.split.validation
        plans: tuple[tuple[str, list[dict[str, float]], int], ...] = (
            ("logistic", [{"c": c} for c in C_VALUES], 1),
            ("boosting", [{}], self.seeds),
            ("mlp", [{"l2": l2} for l2 in L2_VALUES], self.seeds),
        )
        for model, grid, seeds in plans:
            tried = range(min(seeds, TUNING_SEEDS))
            runs = [[bench.stopped("tuning", model, s, g, validation) for s in tried] for g in grid]
            self.trials += [trial for each in runs for trial in each]
            losses = [log_losses(validation.labels, np.array([t.chances for t in r])) for r in runs]
            best = int(np.argmin([each.mean() for each in losses]))
            yield from (replace(trial, stage="validation") for trial in runs[best])
            for seed in range(len(tried), seeds):
                yield bench.stopped("validation", model, seed, grid[best], validation)


class _Bench:
    """Training rows with their matrix, whose scaler has seen no other rows."""

    def __init__(self, rows: Examples) -> None:
        self.matrix = Matrix().fit(rows.features)
        self.X, self.y = self.matrix.transform(rows.features), rows.labels

    def stopped(
        self, stage: str, model: str, seed: int, setting: dict[str, float], validation: Examples
    ) -> Trial:
        """Fit, stopping early on the validation rows."""
        held = self.matrix.transform(validation.features), validation.labels
        if model == "logistic":
            fitted = logistic(setting["c"]).fit(self.X, self.y)
        elif model == "mlp":
            fitted = mlp(setting["l2"], seed).fit(self.X, self.y, held)
            setting = setting | {"epochs": fitted.epochs_}
        else:
            fitted = boosting(MOST_ROUNDS, seed).set_params(early_stopping=True)
            fitted.fit(self.X, self.y, X_val=held[0], y_val=held[1])
            setting = {"rounds": fitted.n_iter_}
        return self._trial(stage, model, seed, setting, fitted, validation)

    def refitted(self, tuned: Trial, test: Examples) -> Trial:
        setting, seed = tuned.setting, tuned.seed
        if tuned.model == "logistic":
            unfitted = logistic(setting["c"])
        elif tuned.model == "mlp":
            unfitted = mlp(setting["l2"], seed)
            unfitted.set_params(max_epochs=int(setting["epochs"]), patience=None)
        else:
            unfitted = boosting(int(setting["rounds"]), seed)
        return self._trial("test", tuned.model, seed, setting, unfitted.fit(self.X, self.y), test)

    def _trial(
        self, stage: str, model: str, seed: int, setting: Any, fitted: Any, rows: Examples
    ) -> Trial:
        matrix = self.matrix

        def predictor(features: pd.DataFrame) -> Floats:
            return np.asarray(fitted.predict_proba(matrix.transform(features))[:, 1])

        chances, curve = predictor(rows.features), getattr(fitted, "curve_", [])
        return Trial(stage, model, seed, setting, len(self.y), predictor, chances, curve)
