"""The picture in the study's page."""

import base64
import io

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from offblock_ml.load_factor.own_curve import LEARNERS
from offblock_ml.load_factor.study import Study
from offblock_ml.metrics import reliability

SHOWN = ("pickup_rule", *LEARNERS, "champion")
COLOURS = dict(zip(SHOWN, ("#888888", "#0072b2", "#009e73", "#e69f00", "#d55e00"), strict=True))


def panels(study: Study, runs: pd.DataFrame) -> str:
    """Four panels, as a PNG in base 64."""
    figure = Figure(figsize=(11, 7.5))
    figure.subplots_adjust(0.07, 0.07, 0.98, 0.95, 0.2, 0.33)
    pickup, calibration, epochs, sizes = figure.subplots(2, 2).ravel()
    test = study.split.test
    assert test.outcomes is not None
    for market in test.features.market.value_counts().index[:8]:
        rows = test.features.market == market
        points = test.features.load_ratio[rows], test.outcomes.load_factor[rows]
        pickup.plot(*points, ".", markersize=2, alpha=0.5, label=market.replace("$", r"\$"))
    pickup.set(title="Pickup, test period", xlabel="bookings per seat", ylabel="final load factor")
    calibration.plot([0, 1], [0, 1], color="black", linewidth=0.5)
    for name in SHOWN:
        bins = reliability(test.labels, study.first_seeds("test")[name].chances)
        calibration.plot(bins.predicted, bins.observed, ".-", color=COLOURS[name], label=name)
    calibration.set(title="Reliability, test period", xlabel="predicted", ylabel="observed")
    for trial in study.trials:
        if (trial.stage, trial.model) == ("validation", "mlp"):
            for title, losses, colour in zip(
                ("training", "validation"), np.array(trial.curve).T, ("grey", "C1"), strict=True
            ):
                label = None if trial.seed else title
                epochs.plot(np.arange(len(losses)) + 1, losses, color=colour, label=label)
    epochs.set(title="The MLP, a line for each seed", xlabel="epoch", ylabel="log loss")
    sized = runs[runs.stage.isin(["size", "validation"]) & (runs.seed == 0)]
    for name in LEARNERS:
        own = sized[sized.model == name].sort_values("training_rows")
        sizes.plot(own.training_rows, own.log_loss, ".-", color=COLOURS[name], label=name)
    sizes.set(title="Training size", xlabel="most recent rows", ylabel="validation log loss")
    for axes in figure.axes:
        axes.legend(frameon=False, markerscale=6 if axes is pickup else 1)
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=110)
    return base64.b64encode(image.getvalue()).decode()
