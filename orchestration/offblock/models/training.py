"""The nightly retrain: refit the champion's recipe, and now and then hold a contest."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from importlib.metadata import version as library_version
from typing import Any

import numpy as np
import pandas as pd

from offblock import clock, code_version
from offblock.errors import OffblockError
from offblock.models import registry
from offblock.models.registry import Version
from offblock.run import Run
from offblock_ml.examples import Examples, Floats, fit, probability
from offblock_ml.selection import Choice, Lineup, choose

LIBRARIES = ("offblock", "scikit-learn", "numpy", "pandas", "skops")
CONTEST_EVERY = timedelta(days=7)
SANITY_ROWS = 20_000
SANITY_GAP = 0.1


@dataclass(frozen=True)
class Problem:
    """What a task asks the registry to keep a champion for."""

    task: str
    scope: str
    lineup: Lineup
    examples: Callable[[], Examples]
    """The labelled rows known at the run's as-of time, in a repeatable order."""
    is_simulated: bool = False


@dataclass(frozen=True)
class Champion:
    """The model in use, with the baseline fitted on the same rows."""

    version: Version
    estimators: dict[str, Any]

    @property
    def estimator(self) -> Any:
        return self.estimators[self.version.recipe]

    def probability(self, features: pd.DataFrame) -> Floats:
        return probability(self.estimator, features[self.version.features])

    def probability_by(self, recipe: str, features: pd.DataFrame) -> Floats:
        return probability(self.estimators[recipe], features[self.version.features])


def champion(run: Run, task: str, scope: str) -> Champion:
    """The stored champion, provided that this code trained it and can load it."""
    version = registry.champions(run.home, task).get(scope)
    if version is None:
        raise OffblockError(f"There is no {task} model for {scope} yet. `offblock run` trains one.")
    if version.code_version != code_version.of_models():
        raise OffblockError(
            f"Another version of Offblock trained {version.version}. `offblock run` retrains it."
        )
    key = (task, scope, version.version)
    if key not in run.loaded_models:
        run.loaded_models[key] = Champion(version, registry.load(run.home, version))
    loaded: Champion = run.loaded_models[key]
    return loaded


def retrain(run: Run, problem: Problem) -> Champion:
    """Bring a champion up to date. On unchanged data and code this changes nothing."""
    try:
        current = champion(run, problem.task, problem.scope)
    except OffblockError:
        current = None
    if current and not run.may_train:
        return current
    examples = problem.examples()
    digest = _digest(examples)
    if current and current.version.data_digest == digest:
        return current
    if current and not _is_contest_due(run, problem):
        choice = Choice(current.version.recipe, "The champion's recipe, refitted on newer data.")
    else:
        run.say(f"{problem.task}: comparing models for {problem.scope}")
        choice = choose(problem.lineup, examples, current.version.recipe if current else None)
    run.say(f"{problem.task}: training {choice.recipe} for {problem.scope}")
    names = dict.fromkeys([choice.recipe, problem.lineup.baseline])
    estimators = {name: fit(problem.lineup.recipes[name](), examples) for name in names}
    new = Champion(_describe(run, problem, examples, digest, choice, estimators), estimators)
    if fault := _insanity(new, examples):
        if current is None:
            raise OffblockError(f"The new {problem.task} model for {problem.scope} {fault}.")
        registry.decide(run.home, current.version, run.as_of, "kept", f"The refit {fault}.")
        return current
    registry.save(run.home, new.version, estimators)
    is_same = current is not None and current.version.recipe == choice.recipe
    action = ("defended" if choice.metrics else "refitted") if is_same else "promoted"
    registry.decide(run.home, new.version, run.as_of, action, choice.reason)
    run.loaded_models[problem.task, problem.scope, new.version.version] = new
    return new


def _is_contest_due(run: Run, problem: Problem) -> bool:
    contests = [
        datetime.fromisoformat(version.trained_at)
        for version in registry.versions(run.home, problem.task)
        if version.scope == problem.scope and version.metrics
    ]
    return not contests or run.as_of - max(contests) >= CONTEST_EVERY


def _insanity(new: Champion, examples: Examples) -> str | None:
    """The gate for a refit: its answers are probabilities, and right on average."""
    sample = examples.where(np.arange(len(examples)) % (len(examples) // SANITY_ROWS + 1) == 0)
    chances = new.probability(sample.features)
    if not ((chances >= 0) & (chances <= 1)).all():
        return "gives values that are not probabilities"
    if len(sample) >= 1000 and abs(chances.mean() - sample.labels.mean()) > SANITY_GAP:
        return f"predicts {chances.mean():.2f} on average where {sample.labels.mean():.2f} is true"
    return None


def _digest(examples: Examples) -> str:
    frame = examples.features.select_dtypes(exclude="object").assign(label=examples.labels)
    parts = [frame] if examples.outcomes is None else [frame, examples.outcomes]
    sums = [pd.util.hash_pandas_object(part).to_numpy().sum() for part in parts]
    return code_version.digest(len(examples), *sums)


def _describe(
    run: Run,
    problem: Problem,
    examples: Examples,
    digest: str,
    choice: Choice,
    estimators: dict[str, Any],
) -> Version:
    serial = 1 + sum(v.scope == problem.scope for v in registry.versions(run.home, problem.task))
    return Version(
        task=problem.task,
        scope=problem.scope,
        version=f"{problem.task}-{problem.scope}-{serial:04d}",
        recipe=choice.recipe,
        trained_at=clock.iso(run.as_of),
        first_date=str(examples.days.min()) if len(examples) else None,
        last_date=str(examples.days.max()) if len(examples) else None,
        training_rows=len(examples),
        features=list(examples.features.columns),
        settings=estimators[choice.recipe].get_params(deep=False),
        metrics=choice.metrics,
        libraries={name: library_version(name) for name in LIBRARIES},
        is_simulated=problem.is_simulated,
        code_version=code_version.of_models(),
        data_digest=digest,
        last_load_id=run.last_load_id,
    )
