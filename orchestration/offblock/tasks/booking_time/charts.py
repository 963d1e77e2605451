"""The charts that commands save."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from offblock.errors import OffblockError
from offblock.records.store import atomically
from offblock.tasks.booking_time.fastest import FEW_FLIGHTS, Ranking

FORMATS = ("png", "svg", "pdf")
PANELS = {
    "Sensitivity and specificity": ("sensitivity", "specificity"),
    "Predictive values": ("positive_predictive_value", "negative_predictive_value"),
    "Accuracy": ("accuracy", "called_late_share"),
}


def time_added(ranking: Ranking) -> Figure:
    rows = ranking.standings
    figure = Figure(figsize=(max(6, 0.8 * len(rows)), 4.2), layout="constrained")
    axes = figure.subplots()
    axes.bar(
        range(len(rows)),
        [row.time_added_minutes for row in rows],
        yerr=[0 if r.high_minutes is None else r.high_minutes - r.time_added_minutes for r in rows],
        color=["0.75" if row.has_few_flights else "tab:blue" for row in rows],
        capsize=4,
    )
    names = [f"{row.carrier}\n{row.flights:,}" for row in rows]
    axes.set_xticks(range(len(rows)), names, parse_math=False)
    axes.axhline(0, color="black", linewidth=0.8)
    axes.set(
        title=f"Time added, {ranking.origin} to {ranking.destination}, {ranking.period}",
        xlabel=f"Carrier and its flights (grey: under {FEW_FLIGHTS})",
        ylabel="Minutes over the typical time, with 95% interval",
    )
    return figure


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


def save(figure: Figure, path: Path) -> None:
    if (kind := path.suffix[1:].lower()) not in FORMATS:
        raise OffblockError(f"End the chart's name in .png, .svg or .pdf, not {path.name!r}.")
    with atomically(path) as scratch:
        figure.savefig(scratch, format=kind, dpi=150)
