"""When recipes compete, and on which rows. `offblock_ml.selection` holds the rule itself."""

from typing import Any

import numpy as np
import pandas as pd

from offblock.base import code_version, store
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.lifecycle.models import registry, serving
from offblock.lifecycle.models.decisions import Trial
from offblock.lifecycle.models.registry import Version
from offblock.warehouse import meanings
from offblock.warehouse.run import Run
from offblock_ml.examples import Examples
from offblock_ml.selection import Choice, Lineup, choose, judge

# Shadows fitted on a short history say little about what the recipes can do with a longer one.
OUTGROWN_AT = 2
FEWEST_SHADOW_DAYS = 14


def conditions(run: Run, task: str) -> str:
    """What the shadows compete under. A new feature or estimator calls for a new contest."""
    inputs = meanings.of_task(run.home, run.project, task)
    return code_version.digest(code_version.of_estimators(), sorted(inputs.items()))


def hold_if_due(
    run: Run,
    lineup: Lineup,
    examples: Examples,
    trial: Trial | None,
    incumbent: Version | None,
) -> Choice | None:
    """Judge the shadows once enough labels have matured; without any, hold back recent days."""
    recipe = incumbent.recipe if incumbent else None
    if (
        incumbent
        and trial
        and trial.code_version == conditions(run, incumbent.task)
        and trial.seen_until <= str(examples.days.max())
        and trial.shadows.keys() == lineup.recipes.keys()
        and len(examples) < OUTGROWN_AT * trial.rows
    ):
        unseen = examples.days > np.datetime64(trial.seen_until) + np.timedelta64(
            lineup.embargo_days, "D"
        )
        if len(np.unique(examples.days[unseen])) < max(lineup.holdout_days, FEWEST_SHADOW_DAYS):
            return None
        if choice := _judge_shadows(run, lineup, examples.where(unseen), trial, incumbent):
            return choice
    return choose(lineup, examples, recipe)


def _judge_shadows(
    run: Run, lineup: Lineup, test: Examples, trial: Trial, incumbent: Version
) -> Choice | None:
    """None if a shadow no longer loads."""
    chances = {}
    for recipe, name in trial.shadows.items():
        try:
            shadow = serving.loaded(run, registry.named(run.home, name))
        except OffblockError:
            return None
        # The features hold only what was known at each cutoff, so these are the very chances
        # that the shadow would have given then.
        chances[recipe] = shadow.probability_by(recipe, test.features)
    return judge(lineup, test, chances, incumbent.recipe, "shadow")


def log(home: Home, winner: Version, choice: Choice) -> dict[str, Any]:
    """Keep every prediction of a contest beside its winner. Returns a summary for the decision."""
    if choice.predictions is None:
        return {}
    rows: pd.DataFrame = choice.predictions
    with store.atomically(registry.folder(home, winner) / "contest.parquet") as scratch:
        rows.to_parquet(scratch, index=False, compression="zstd")
    return {
        "evidence": choice.evidence,
        "first_date": f"{rows.day.min():%Y-%m-%d}",
        "last_date": f"{rows.day.max():%Y-%m-%d}",
        "test_rows": len(rows),
        "won": choice.recipe,
        "metrics": choice.metrics,
    }
