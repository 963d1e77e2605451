"""The chart of the plain model's study."""

from typing import Any

from matplotlib.figure import Figure

PANELS = {
    "Sensitivity and specificity": ("sensitivity", "specificity"),
    "Predictive values": ("positive_predictive_value", "negative_predictive_value"),
    "Accuracy": ("accuracy", "called_late_share"),
}


def study(splits: Any, cutoffs: Any) -> Figure:
    """The ROC curves of every split, and the first split's test results against the cutoff."""
    figure = Figure(figsize=(10, 8), layout="constrained")
    roc, *panels = figure.subplots(2, 2).flat
    for row in splits.itertuples():
        curve = cutoffs[(cutoffs.split == row.split) & (cutoffs.rows == row.rows)]
        label = f"{row.split}, {row.rows}: AUC {row.auc:.3f}"
        roc.plot(1 - curve.specificity, curve.sensitivity, ":-"[row.rows == "test"], label=label)
    roc.plot([0, 1], [0, 1], color="0.8")
    roc.set(title="ROC curve", xlabel="1 - specificity", ylabel="Sensitivity")
    roc.legend()
    shown = splits.iloc[0]
    curve = cutoffs[(cutoffs.split == shown.split) & (cutoffs.rows == "test")]
    for axes, (title, columns) in zip(panels, PANELS.items(), strict=True):
        for name in columns:
            axes.plot(curve.cutoff, curve[name], label=name.replace("_", " "))
        axes.axvline(shown.cutoff, color="0.6", linestyle="--", label=f"cutoff {shown.cutoff:.3f}")
        axes.set(title=f"{title}, split {shown.split}", xlabel="Cutoff", ylabel="Share of flights")
        axes.legend()
    return figure
