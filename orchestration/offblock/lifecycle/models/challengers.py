"""Each recipe, retrained every night beside the champion, and scored on what came after it."""

from dataclasses import replace

import numpy as np

from offblock.base.errors import OffblockError
from offblock.lifecycle.models import registry, serving
from offblock.lifecycle.models.problem import Problem
from offblock.lifecycle.models.registry import CHALLENGER, Version
from offblock.lifecycle.models.serving import Champion
from offblock.warehouse.run import Run
from offblock_ml.metrics import summary
from offblock_ml.selection import sanity

# The key among a challenger's metrics for how the one before it did on days that it never saw.
NEW_DAYS = "previous version on new days"


def retrain(run: Run, problem: Problem, recipe: str) -> Version | None:
    """None if history is too short for the recipe. On unchanged data and code nothing changes."""
    if recipe != problem.lineup.baseline and problem.lineup.shortage(problem.examples):
        return None
    previous = _last(run, problem, recipe)
    if previous and problem.is_learned_by(previous.version):
        problem.challengers[recipe] = previous
        return previous.version

    run.say(f"{problem.task}: training {recipe} for {problem.scope}")
    estimators = problem.fit(recipe)
    version = replace(
        problem.describe(run, recipe, estimators),
        kind=CHALLENGER,
        metrics=_on_new_days(previous, problem) if previous else {},
        training_metrics=sanity(estimators[recipe], problem.examples)[0],
    )
    problem.challengers[recipe] = Champion(problem.save(run, version, estimators), estimators)
    return problem.challengers[recipe].version


def scores(version: Version, champion: Version | None) -> dict[str, float | int | str]:
    """A challenger's scores, with those of its recipe in the champion's latest contest."""
    groups = {
        NEW_DAYS: version.metrics.get(NEW_DAYS, {}),
        "latest contest": champion.metrics.get(version.recipe, {}) if champion else {},
        "own training rows": version.training_metrics,
    }
    return {
        "version": version.version,
        "training rows": version.training_rows,
        **{
            f"{name}, {title}": value
            for title, own in groups.items()
            for name, value in own.items()
        },
    }


def _last(run: Run, problem: Problem, recipe: str) -> Champion | None:
    version = registry.last_challenger(run.home, problem.task, problem.scope, recipe)
    try:
        return serving.loaded(run, version) if version else None
    except OffblockError:
        return None


def _on_new_days(previous: Champion, problem: Problem) -> dict[str, dict[str, float]]:
    examples, seen_until = problem.examples, previous.version.last_date
    new = examples.where(examples.days > np.datetime64(seen_until or "NaT"))
    if len(np.unique(new.labels)) < 2:
        return {}
    return {NEW_DAYS: {"rows": len(new), **summary(new.labels, previous.probability(new.features))}}
