"""What a monitor hands back, and what a module under a product's `monitors` supplies."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

    from offblock.warehouse.connection import Connection
    from offblock.warehouse.run import Run

MONITORS = {
    "calibration": "The chances add up to what happened, period by period.",
    "skill": "The forecasts are no worse than the baseline's.",
    "drift": "The model's inputs are like those of comparable days.",
    "volume": "Each source delivers about as many rows as on comparable days.",
    "freshness": "Each source has delivered lately.",
    "label_coverage": "The usual share of departures has a known outcome.",
    "match_rate": "The usual share of the aircraft seen is matched to a flight.",
}


@dataclass(frozen=True)
class Topic:
    """At most one alert is open on a topic."""

    monitor: str
    scope: str
    subject: str
    is_simulated: bool = False


@dataclass(frozen=True)
class Breach:
    since_date: date
    message: str
    advice: str
    observed: float | None = None
    expected: float | None = None


@dataclass(frozen=True)
class Signal:
    """One topic as it stands tonight."""

    topic: Topic
    readings: dict[str, "pd.DataFrame"]
    """By measure, as `offblock_ml.monitors` gives them."""
    breach: Breach | None


@dataclass(frozen=True)
class Watch:
    monitors: tuple[str, ...]
    reads: tuple[str, ...]
    """The assets that it looks at."""
    signals: Callable[["Run", "Connection"], Iterable[Signal]]
    """Reads the work file's marts. It imports its libraries only when called."""
