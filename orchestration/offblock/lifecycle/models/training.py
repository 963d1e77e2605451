"""The nightly retrain: refit the champion's recipe, and now and then hold a contest."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib.metadata import version as library_version
from typing import Any

import numpy as np
import pandas as pd

from offblock.base import clock, code_version
from offblock.base.errors import OffblockError
from offblock.lifecycle.models import contests, decisions, registry, serving
from offblock.lifecycle.models.decisions import Trial
from offblock.lifecycle.models.registry import Version
from offblock.lifecycle.models.serving import Champion, champion
from offblock.warehouse.run import Run
from offblock_ml.calibration import fitted_shift
from offblock_ml.examples import Examples, fit
from offblock_ml.selection import Choice, Lineup, sanity

LIBRARIES = ("offblock", "scikit-learn", "numpy", "scipy", "pandas", "skops")


@dataclass(frozen=True)
class Problem:
    """What a task asks the registry to keep a champion for."""

    task: str
    scope: str
    lineup: Lineup
    examples: Callable[[], Examples]
    """The labelled rows known at the run's as-of time, in a repeatable order."""
    is_simulated: bool = False


def retrain(run: Run, problem: Problem) -> Champion:
    """Bring a champion up to date. On unchanged data and code this changes nothing."""
    last = decisions.latest(run.home, problem.task, problem.scope)
    current, trouble = None, ""
    try:
        current = champion(run, problem.task, problem.scope)
    except OffblockError as error:
        trouble = str(error).removesuffix(registry.REMEDY) if last else ""
    if current and last and (last.is_held or not run.may_train):
        return current
    examples = problem.examples()
    digest = _digest(examples)
    if current and current.version.data_digest == digest:
        return current
    before = registry.champions(run.home, problem.task).get(problem.scope)
    if before and before.trained_at > clock.iso(run.as_of):
        before = None  # Its very recipe was chosen with hindsight.
    run.say(f"{problem.task}: training for {problem.scope}")
    if shortage := problem.lineup.shortage(examples):
        choice = Choice(problem.lineup.baseline, shortage)
    elif before and last and last.is_held and before.recipe in problem.lineup.recipes:
        choice = Choice(before.recipe, "The recipe that a user chose, refitted.")
    else:
        trial = last.trial if last else None
        choice = contests.hold_if_due(run, problem.lineup, examples, trial, before) or Choice(
            before.recipe if before else problem.lineup.baseline,
            "The champion's recipe, refitted on newer data.",
        )
    choice = replace(choice, reason=trouble + choice.reason)
    return _Retraining(run, problem, examples, digest, choice, before).succeed(current)


@dataclass(frozen=True)
class _Retraining:
    run: Run
    problem: Problem
    examples: Examples
    digest: str
    choice: Choice
    before: Version | None

    def succeed(self, current: Champion | None) -> Champion:
        """Fit the chosen recipe on every row, and make it the champion if it is sane."""
        home, choice = self.run.home, self.choice
        estimators = self._fit(choice.recipe, self.problem.lineup.baseline)
        metrics, fault = sanity(estimators[choice.recipe], self.examples)
        if fault:
            return self._keep(current, f"The new {choice.recipe} {fault}.")
        version = replace(self._describe(choice.recipe, estimators), training_metrics=metrics)
        version = registry.save(home, self._calibrated(Champion(version, estimators)), estimators)
        last = decisions.latest(home, version.task, version.scope)
        is_same = self.before is not None and self.before.recipe == choice.recipe
        same = "defended" if choice.metrics else "refitted" if current else "retrained"
        decisions.decide(
            home,
            version,
            self.run.as_of,
            same if is_same else "promoted",
            choice.reason,
            is_held=is_same and last is not None and last.is_held,
            trial=self._start_trial(version, estimators) if choice.metrics else None,
            contest=contests.log(home, version, choice),
        )
        return serving.remember(self.run, Champion(version, estimators))

    def _keep(self, current: Champion | None, reason: str) -> Champion:
        task, scope = self.problem.task, self.problem.scope
        if current is None:
            raise OffblockError(f"There is no sound {task} model for {scope}. {reason}")
        last = decisions.latest(self.run.home, task, scope)
        if last and (last.decided_at, last.reason) != (clock.iso(self.run.as_of), reason):
            decisions.decide(self.run.home, current.version, self.run.as_of, "kept", reason)
        return current

    def _fit(self, *names: str) -> dict[str, Any]:
        recipes = self.problem.lineup.recipes
        return {name: fit(recipes[name](), self.examples) for name in dict.fromkeys(names)}

    def _calibrated(self, new: Champion) -> Version:
        """Carry a recalibration over. The new weights have learned part of it, so fit it anew."""
        since = self.before.calibrated_from_date if self.before else None
        if not since:
            return new.version
        recent = self.examples.where(self.examples.days >= np.datetime64(since))
        shift = fitted_shift(recent.labels, new.probability(recent.features))
        return replace(new.version, log_odds_shift=shift, calibrated_from_date=since)

    def _start_trial(self, winner: Version, estimators: dict[str, Any]) -> Trial:
        """Put every recipe in shadow. A held-back contest has fitted them all already."""
        lineup, rows = self.problem.lineup, self.choice.fitted_on or self.examples
        fitted = self.choice.estimators or (
            estimators | self._fit(*(name for name in lineup.recipes if name not in estimators))
        )
        shadows = {}
        for name in lineup.recipes:
            if fitted[name] is estimators[winner.recipe]:
                shadows[name] = winner.version
                continue
            pair = {each: fitted[each] for each in (name, lineup.baseline)}
            described = replace(self, examples=rows, digest="")._describe(name, pair)
            shadow = registry.save(self.run.home, replace(described, kind="shadow"), pair)
            shadows[name] = shadow.version
        seen_until = str(self.examples.days.max())
        return Trial(shadows, seen_until, len(self.examples), code_version.of_models())

    def _describe(self, recipe: str, estimators: dict[str, Any]) -> Version:
        examples, settings = self.examples, estimators[recipe].get_params(deep=False)
        return Version(
            task=self.problem.task,
            scope=self.problem.scope,
            recipe=recipe,
            trained_at=clock.iso(self.run.as_of),
            first_date=str(examples.days.min()) if len(examples) else None,
            last_date=str(examples.days.max()) if len(examples) else None,
            training_rows=len(examples),
            features=list(examples.features.columns),
            settings=settings,
            seed=settings.get("seed", settings.get("random_state")),
            metrics=self.choice.metrics or (self.before.metrics if self.before else {}),
            training_metrics={},
            libraries={name: library_version(name) for name in LIBRARIES},
            is_simulated=self.problem.is_simulated,
            code_version=code_version.of_models(),
            data_digest=self.digest,
            last_load_id=self.run.last_load_id,
        )


def _digest(examples: Examples) -> str:
    frame = examples.features.assign(label=examples.labels)
    parts = [frame] if examples.outcomes is None else [frame, examples.outcomes]
    sums = [pd.util.hash_pandas_object(part).to_numpy().sum() for part in parts]
    return code_version.digest(len(examples), *sums)
