"""The nightly retrain: refit the champion's recipe, and now and then hold a contest."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from offblock.base import clock
from offblock.base.errors import OffblockError
from offblock.lifecycle.models import contests, decisions, recipes, registry, serving
from offblock.lifecycle.models.decisions import Trial
from offblock.lifecycle.models.problem import Problem
from offblock.lifecycle.models.registry import Version
from offblock.lifecycle.models.serving import Champion, champion
from offblock.warehouse.run import Run
from offblock_ml.calibration import fitted_shift
from offblock_ml.examples import Examples
from offblock_ml.selection import Choice, sanity


def retrain(run: Run, problem: Problem) -> Champion:
    """Bring a champion up to date. On unchanged data and code this changes nothing."""
    last = decisions.latest(run.home, problem.task, problem.scope)
    current, cause = None, ""
    try:
        current = champion(run, problem.task, problem.scope)
    except OffblockError as error:
        cause = str(error).removesuffix(registry.REMEDY) if last else ""
    if current and last and (last.is_held or not run.may_train):
        return current
    if current and problem.is_learned_by(current.version):
        return current

    examples, lineup = problem.examples, problem.lineup
    before = registry.champions(run.home, problem.task).get(problem.scope)
    if before and before.trained_at > clock.iso(run.as_of):
        before = None  # Its very recipe was chosen with hindsight.
    trial = last.trial if last else None
    if before and registry.retracted_lessons(run.home, before):
        # Its contest and its recalibration rest on that file too.
        before, trial = replace(before, calibrated_from_date=None), None
    run.say(f"{problem.task}: training for {problem.scope}")
    if shortage := lineup.shortage(examples):
        choice = Choice(lineup.baseline, shortage)
    elif before and last and last.is_held and before.recipe in lineup.recipes:
        choice = Choice(before.recipe, "The recipe that a user chose was retrained.")
    else:
        choice = contests.hold_if_due(run, lineup, examples, trial, before) or Choice(
            before.recipe if before else lineup.baseline,
            "The champion was retrained on newer data.",
        )
    choice = replace(choice, reason=cause + choice.reason)
    return _Retraining(run, problem, choice, before).succeed(current)


@dataclass(frozen=True)
class _Retraining:
    run: Run
    problem: Problem
    choice: Choice
    before: Version | None

    def succeed(self, current: Champion | None) -> Champion:
        """Fit the chosen recipe on every row, and make it the champion if it is sane."""
        run, problem, choice = self.run, self.problem, self.choice
        twin, estimators = problem.challengers.get(choice.recipe), problem.fit(choice.recipe)
        metrics, fault = sanity(estimators[choice.recipe], problem.examples)
        if fault:
            return self._keep(current, f"The retrained model {fault}, so it is not used.")
        version = replace(self._describe(choice.recipe, estimators), training_metrics=metrics)
        version = self._calibrated(Champion(version, estimators))
        if twin:
            version = registry.save(run.home, replace(version, fitted_as=twin.version.fitted_as))
        else:
            version = problem.save(run, version, estimators)

        last = decisions.latest(run.home, version.task, version.scope)
        is_same = self.before is not None and self.before.recipe == choice.recipe
        same = "defended" if choice.metrics else "refitted" if current else "retrained"
        decisions.decide(
            run.home,
            version,
            run.as_of,
            same if is_same else "promoted",
            recipes.explained(choice.reason) + _carried_over(version),
            is_held=is_same and last is not None and last.is_held,
            trial=self._start_trial(version) if choice.metrics else None,
            contest=contests.log(run.home, version, choice),
        )
        return serving.remember(run, Champion(version, estimators))

    def _keep(self, current: Champion | None, reason: str) -> Champion:
        task, scope = self.problem.task, self.problem.scope
        if current is None:
            raise OffblockError(f"There is no sound {task} model for {scope}. {reason}")
        last = decisions.latest(self.run.home, task, scope)
        if last and (last.decided_at, last.reason) != (clock.iso(self.run.as_of), reason):
            decisions.decide(self.run.home, current.version, self.run.as_of, "kept", reason)
        return current

    def _calibrated(self, new: Champion) -> Version:
        """Carry a recalibration over. The new weights have learned part of it, so fit it anew."""
        before, examples = self.before, self.problem.examples
        if not (before and before.calibrated_from_date and len(examples)):
            return new.version
        since, days = np.datetime64(before.calibrated_from_date), before.calibration_days
        if days:
            since = max(since, examples.days.max() - np.timedelta64(days - 1, "D"))
        recent = examples.where(examples.days >= since)
        shift = fitted_shift(recent.labels, new.probability(recent.features))
        calibrated = replace(new.version, log_odds_shift=shift, calibration_days=days)
        return replace(calibrated, calibrated_from_date=str(since))

    def _start_trial(self, winner: Version) -> Trial:
        """Put every recipe in shadow. A held-back contest has fitted them all already."""
        problem, held_back, shadows = self.problem, self.choice.estimators, {}
        for name in problem.lineup.recipes:
            if not held_back and name == winner.recipe:
                shadows[name] = winner.version
                continue
            pair = {n: held_back[n] for n in (name, problem.lineup.baseline) if held_back}
            pair = pair or problem.fit(name)
            shadow = self._describe(name, pair, self.choice.fitted_on)
            shadow = replace(shadow, kind="shadow", data_digest="")
            shadows[name] = problem.save(self.run, shadow, pair).version
        seen_until, rows = str(problem.examples.days.max()), len(problem.examples)
        return Trial(shadows, seen_until, rows, contests.conditions(self.run, problem.task))

    def _describe(
        self, recipe: str, estimators: dict[str, Any], rows: Examples | None = None
    ) -> Version:
        metrics = self.choice.metrics or (self.before.metrics if self.before else {})
        return replace(self.problem.describe(self.run, recipe, estimators, rows), metrics=metrics)


def _carried_over(version: Version) -> str:
    if not version.calibrated_from_date:
        return ""
    words = recipes.shift_in_words(version.log_odds_shift)
    return f" Its recalibration was fitted anew, so {words}."
