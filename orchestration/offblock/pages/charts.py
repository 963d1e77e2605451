"""Chart geometry, in percent of the plot, so that a chart stretches while its text does not.

The macros of `templates/charts.html` draw it.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date

Point = tuple[float, float]


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: dict[float, str]
    rules: dict[float, str] = field(default_factory=dict)
    """Values that get a labelled line across the plot."""

    def at(self, value: float) -> float:
        if self.high == self.low:
            return 50
        return round(100 * (value - self.low) / (self.high - self.low), 2)


@dataclass(frozen=True)
class Series:
    name: str
    """For the legend, which leaves out an empty or repeated one."""
    style: str
    """CSS classes: a colour (`main`, `base`, `faint`, `good`, `bad`, `past1` to `past4`), then
    `dots`, `dashed`, `steps`, `bars` or `marks`."""
    points: Sequence[Point]


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    series: Sequence[Series]

    def placed(self, series: Series) -> list[Point]:
        return [(self.x.at(x), round(100 - self.y.at(y), 2)) for x, y in series.points]

    def path(self, series: Series) -> str:
        (x, y), *rest = self.placed(series)
        step = "H{} V{}" if "steps" in series.style else "L{},{}"
        return " ".join([f"M{x},{y}", *(step.format(*point) for point in rest)])


def known(points: Iterable[tuple[float, float | None]]) -> list[Point]:
    return [(x, y) for x, y in points if y is not None and math.isfinite(y)]


def axis(values: Iterable[float], label: Callable[[float], str] = "{:z,g}".format) -> Axis:
    """An axis that covers the values, with a few round ticks."""
    listed = list(values) or [0]
    low, high = min(listed), max(listed)
    if math.isclose(low, high, abs_tol=1e-9):
        low, high = (min(low, 0), max(low, 0)) if abs(low) > 1e-6 else (0, 1)
    power = 10 ** math.floor(math.log10((high - low) / 5))
    step = next(power * each for each in (1, 2, 5, 10, 20) if (high - low) / (power * each) <= 5)
    places = range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)
    return Axis(places[0] * step, places[-1] * step, {n * step: label(n * step) for n in places})


def shares(values: Iterable[float]) -> Axis:
    return axis(values, lambda share: f"{100 * share:zg}%")


def days(dates: Sequence[date]) -> Axis:
    """An axis of dates, for points placed by `date.toordinal`."""
    first, last = min(dates).toordinal(), max(dates).toordinal()
    shown = map(date.fromordinal, range(first, last + 1, (last - first) // 4 + 1))
    style = "{0:%b %Y}" if last - first > 150 else "{0.day} {0:%b}"
    return Axis(first, last, {day.toordinal(): style.format(day) for day in shown})
