"""A stored version, ready to answer."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from offblock.base import clock, code_version
from offblock.base.errors import OffblockError
from offblock.lifecycle.models import decisions, registry
from offblock.lifecycle.models.registry import Version
from offblock.warehouse.run import Run
from offblock_ml.calibration import shifted
from offblock_ml.examples import Floats, probability


@dataclass(frozen=True)
class Champion:
    """The model in use, with the baseline fitted on the same rows."""

    version: Version
    estimators: dict[str, Any]

    @property
    def estimator(self) -> Any:
        return self.estimators[self.version.recipe]

    def probability(self, features: pd.DataFrame) -> Floats:
        """The chances to issue."""
        return self.calibrate(self.probability_by(self.version.recipe, features))

    def probability_by(self, recipe: str, features: pd.DataFrame) -> Floats:
        """One estimator's own chances, never recalibrated."""
        return probability(self.estimators[recipe], features[self.version.features])

    def calibrate(self, chances: Floats) -> Floats:
        """The estimator's own chances, of any shape, moved by this version's recalibration."""
        return shifted(chances, self.version.log_odds_shift)


def champion(run: Run, task: str, scope: str) -> Champion:
    """The stored champion, if this code trained it by the as-of time and can load it."""
    last = decisions.latest(run.home, task, scope)
    version = registry.find(run.home, task, scope, last.version) if last else None
    if version is None:
        raise OffblockError(f"There is no {task} model for {scope} yet. `offblock run` trains one.")
    return loaded(run, version)


def loaded(run: Run, version: Version) -> Champion:
    if version.code_version != code_version.of_models():
        raise OffblockError(
            f"Another version of Offblock trained {version.version}. {registry.REMEDY}"
        )
    if version.trained_at > clock.iso(run.as_of):
        raise OffblockError(
            f"{version.version} was trained as of {version.trained_at}, so it knows what came "
            f"after {clock.iso(run.as_of)}. {registry.REMEDY}"
        )
    kept = run.loaded_models.get((version.task, version.scope))
    if kept and kept.version.fitted_as == version.fitted_as:
        return Champion(version, kept.estimators)
    return remember(run, Champion(version, registry.load(run.home, version)))


def remember(run: Run, model: Champion) -> Champion:
    run.loaded_models[model.version.task, model.version.scope] = model
    return model
