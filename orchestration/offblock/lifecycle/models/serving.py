"""A stored version, ready to answer."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from offblock.base import clock, code_version
from offblock.base.errors import OffblockError
from offblock.lifecycle.models import decisions, registry
from offblock.lifecycle.models.registry import Version
from offblock.warehouse import meanings
from offblock.warehouse.run import Run
from offblock_ml.calibration import shifted
from offblock_ml.examples import Floats, probability

PROBE_TOLERANCE = 1e-5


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
    """The stored champion, if it can serve."""
    last = decisions.latest(run.home, task, scope)
    version = registry.find(run.home, task, scope, last.version) if last else None
    if version is None:
        raise OffblockError(f"There is no {task} model for {scope} yet. `offblock run` trains one.")
    return loaded(run, version)


def loaded(run: Run, version: Version, *, judge_inputs: bool = True) -> Champion:
    """Raises unless the version can serve: its inputs mean what they did, it learned from no
    retracted file, it was trained by the as-of time, and today's code repeats its answers."""
    if (learned := registry.meanings(run.home, version)) is None:
        raise OffblockError(f"An earlier Offblock trained {version.version}. {registry.REMEDY}")
    present = meanings.of_task(run.home, run.project, version.task) if judge_inputs else learned
    if changed := [name for name, meaning in learned.items() if present.get(name) != meaning]:
        more = f" and {len(changed) - 1} more" * (len(changed) > 1)
        raise OffblockError(
            f"{version.version} learned from {changed[0]}{more}, whose definition has changed "
            f"since. {registry.REMEDY}"
        )
    if retracted := registry.retracted_lessons(run.home, version):
        raise OffblockError(
            f"{version.version} was trained with load {retracted[0]}, which is retracted. "
            f"{registry.REMEDY}"
        )
    if version.trained_at > clock.iso(run.as_of):
        raise OffblockError(
            f"{version.version} was trained as of {version.trained_at}, so it knows what came "
            f"after {clock.iso(run.as_of)}. {registry.REMEDY}"
        )
    kept = run.loaded_models.get((version.task, version.scope))
    if kept and kept.version.fitted_as == version.fitted_as:
        return remember(run, Champion(version, kept.estimators))
    model = Champion(version, registry.load(run.home, version))
    if version.code_version != code_version.of_estimators() and not _answers_as_before(run, model):
        raise OffblockError(
            f"The code of {version.version}'s estimator has changed its answers. {registry.REMEDY}"
        )
    return remember(run, model)


def _answers_as_before(run: Run, model: Champion) -> bool:
    try:
        probe = registry.probe(run.home, model.version)
        chances = model.probability_by(model.version.recipe, probe)
    except Exception:  # Changed code can fail on an old estimator in any way.
        return False
    return bool(np.allclose(chances, probe[registry.PROBED], atol=PROBE_TOLERANCE))


def remember(run: Run, model: Champion) -> Champion:
    run.loaded_models[model.version.task, model.version.scope] = model
    return model
