"""The `Model` that `Client.champion` returns."""

from typing import TYPE_CHECKING, Any

from offblock.base.errors import OffblockError

if TYPE_CHECKING:
    import pandas as pd

    from offblock.lifecycle.models.registry import Version
    from offblock.lifecycle.models.serving import Champion


class Model:
    """A stored model version, ready to score frames of inputs."""

    def __init__(self, champion: "Champion") -> None:
        self._champion = champion

    def __repr__(self) -> str:
        version = self.version
        return f"<Model {version.version}: {version.recipe}, trained as of {version.trained_at}>"

    @property
    def version(self) -> "Version":
        """All that is recorded of it, such as `recipe`, `features`, `last_date` and `metrics`."""
        return self._champion.version

    @property
    def estimator(self) -> Any:
        """The fitted scikit-learn estimator, without any recalibration."""
        return self._champion.estimator

    def probability(self, inputs: "pd.DataFrame") -> "pd.Series[float]":
        """The chance that Offblock would issue for each row of a training or feature frame."""
        import pandas as pd

        if missing := [name for name in self.version.features if name not in inputs]:
            raise OffblockError(
                f"The frame lacks {len(missing)} of the inputs of {self.version.version}, such as "
                f"{missing[0]}. `features` and `training_frame` give them all."
            )
        chances = self._champion.probability(inputs.reset_index(drop=True))
        return pd.Series(chances, index=inputs.index, name="probability")
