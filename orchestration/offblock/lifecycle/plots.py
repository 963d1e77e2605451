"""Small pictures as Markdown, embedded so that the UI needs no file. Empty if there is no data."""

import base64
import io
from typing import Any

from offblock.lifecycle.monitors.base import MONITORS, Signal
from offblock.warehouse.connection import Connection, records

# Dagster keeps every night's pictures, at about 30 kB a panel.
MOST_PANELS, MOST_PERIODS, MOST_TICKS = 3, 90, 6


def of_signals(signals: list[Signal]) -> str:
    """A few topics, those under alert first. Of a topic's measures, the one that moved most."""
    panels = []
    order = list(MONITORS)
    for signal in sorted(signals, key=lambda s: (s.breach is None, order.index(s.topic.monitor))):
        drawn = {name: each for name, each in signal.readings.items() if len(each) > 1}
        if drawn:
            name = max(drawn, key=lambda name: drawn[name].deviation.tail(7).abs().mean())
            panels.append((signal.topic, name, drawn[name].tail(MOST_PERIODS)))
    if not (panels := panels[:MOST_PANELS]):
        return ""
    figure, all_axes = _figure(len(panels))
    for axes, (topic, name, readings) in zip(all_axes, panels, strict=True):
        axes.plot(readings.observed, label="observed", color="#1f5fa8")
        axes.plot(readings.expected, label="expected", color="#777777", linestyle="--")
        if "issued" in readings and (readings.issued != readings.expected).any():
            axes.plot(readings.issued, label="issued", color="#2a9160")
        if readings.is_alerting.any():
            axes.plot(readings.observed[readings.is_alerting], ".", label="alert", color="#c8372d")
        ticks = readings.index[:: len(readings) // MOST_TICKS + 1]
        axes.set_xticks(ticks, ticks.strftime("%Y-%m-%d"))
        axes.legend(fontsize=7, frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
        where = f"{topic.scope}{' (simulated)' if topic.is_simulated else ''}"
        _title(axes, f"{where}, {topic.subject}: {name}")
    return _embedded(figure)


def of_contests(con: Connection, task: str) -> str:
    """The latest contest of each scope."""
    rows = records(
        con,
        """from marts.model_contests where task = ?
        qualify decision_id = max(decision_id) over (partition by scope)
        order by scope, log_loss desc""",
        task,
    )
    if not (scopes := sorted({row["scope"] for row in rows})[:MOST_PANELS]):
        return ""
    figure, all_axes = _figure(len(scopes))
    for axes, scope in zip(all_axes, scopes, strict=True):
        own = [row for row in rows if row["scope"] == scope]
        colours = ["#1f5fa8" if row["is_winner"] else "#b5b5b5" for row in own]
        bars = axes.barh([r["recipe"] for r in own], [r["log_loss"] for r in own], color=colours)
        axes.bar_label(bars, fmt="%.4f", padding=3, fontsize=8)
        days = f"{own[0]['first_date']} to {own[0]['last_date']}"
        _title(axes, f"{scope}: log loss on {own[0]['evidence']} days, {days}")
    return _embedded(figure)


def _figure(panels: int) -> tuple[Any, Any]:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 1.9 * panels), dpi=80)
    margins = {"left": 0.14, "right": 0.86, "top": 1 - 0.16 / panels, "bottom": 0.2 / panels}
    grid = figure.subplots(panels, squeeze=False, gridspec_kw=margins | {"hspace": 0.6})
    return figure, grid[:, 0]


def _title(axes: Any, text: str) -> None:
    axes.set_title(text, loc="left", fontsize=9, parse_math=False)
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=8)


def _embedded(figure: Any) -> str:
    figure.savefig(picture := io.BytesIO(), format="png")
    encoded = base64.b64encode(picture.getvalue()).decode()
    return f"![plot](data:image/png;base64,{encoded})"
