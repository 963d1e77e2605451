"""False alarms and detection delay on the simulators, beside Evidently's default drift test.

Give it the Python of an environment with `evidently` and `pandas<3`. Every figure is simulated.
Both tools see the same rows, and for both a run of flagged days counts as one alarm.
"""

import subprocess
import sys
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from offblock.simulators import airline as simulator
from offblock.simulators.airline_world import STEP_DATE
from offblock.simulators.istanbul import world
from offblock_ml.ladder import DEPARTURE_RUNGS, Ladder
from offblock_ml.monitors import drift, forecasts

WAIT_DAYS = 28
QUIET = "nothing planted"


@dataclass(frozen=True)
class Case:
    title: str
    days: pd.DatetimeIndex
    rows: pd.DataFrame
    """The `day` and `value` that Evidently tests."""
    flags: pd.Series
    """Offblock's verdict on each day."""


def load_ratios(title, days, markets=None, **settings):
    airline = simulator.simulate(end=days[-1].date(), **settings)
    rows = airline.flight_day[["date", "flight_no", "market", "capacity"]].merge(
        airline.booking_curve.query("days_to_departure == 21")
    )
    rows = rows.assign(day=rows.date, value=rows.cumulative_bookings / rows.capacity)
    groups = rows.groupby([rows.day.rename("period_date"), rows.market.rename("measure")]).value
    summary = {"sample_rows": groups.size(), "mean": groups.mean(), "variance": groups.var(ddof=0)}
    readings = drift.drift(pd.DataFrame(summary).reset_index(), drift.ONE_MEASURE)
    for market in markets or readings:
        yield Case(title, days, rows[rows.market == market], readings[market].is_alerting)


def bookings():
    """The D-21 load ratio by market. Days are departure dates."""
    for seed in range(3):
        yield from load_ratios(QUIET, pd.date_range("2023-03-01", "2024-02-28"), seed=seed)
        for start in (date(2023, 4, 10), date(2023, 9, 18)):
            days = pd.date_range(start, periods=WAIT_DAYS)
            for shift in (0, -0.05, -0.1, -0.2, 0.2):
                title = f"demand {shift:+.0%}"
                yield from load_ratios(title, days, seed=seed, shift=shift, shift_from=start)
    for seed in range(6):
        days = pd.date_range(STEP_DATE, periods=WAIT_DAYS)
        yield from load_ratios("competitor step", days, ["domestic", "intl-short"], seed=seed)


def departures(title, days, seed, shift=None):
    first, tested = date(2026, 1, 1), pd.Timestamp("2026-01-29")
    rows = pd.DataFrame(
        (f.carrier, f.flight_number, f.other_airport, at.hour, at.date(), f.delay_minutes >= 15)
        for f in world.simulate(first, days[-1].date(), seed=seed, shift=shift).listed
        if f.direction == "departure"
        and f.actual_at
        and (at := f.scheduled_at.astimezone(world.ZONE))
    ).set_axis(["carrier", "flight_number", "destination", "local_hour", "day", "label"], axis=1)
    rows = rows.assign(day=pd.to_datetime(rows.day), value=rows.label.astype(int))
    train, later = rows[rows.day < tested], rows[rows.day >= tested]
    chances = Ladder(DEPARTURE_RUNGS[1:]).fit(train, train.label).chance(later)
    outcomes = later.assign(
        period_date=later.day, subject_id=later.index, raw=chances, issued=chances
    )
    return Case(title, days, rows, forecasts.calibration(outcomes, forecasts.DAILY).is_alerting)


def istanbul():
    """The calibration of a ladder fitted on four weeks, beside Evidently's test of the label."""
    days = pd.date_range("2026-02-19", periods=WAIT_DAYS)
    for seed in range(3):
        yield departures(QUIET, pd.date_range("2026-02-19", periods=180), seed)
        for share in (0, 0.03, 0.06, 0.12):
            shift = world.Shift(days[0].date(), share)
            yield departures(f"{share:.0%} more held 30 min", days, seed, shift)


def evidently(python, cases):
    rows = pd.concat(
        case.rows[["day", "value"]].assign(case=number, is_tested=case.rows.day.isin(case.days))
        for number, case in enumerate(cases)
    )
    with TemporaryDirectory() as folder:
        source, target = Path(folder, "rows.parquet"), Path(folder, "verdicts.parquet")
        rows.to_parquet(source, index=False)
        peer = Path(__file__).with_name("evidently_peer.py")
        subprocess.run([python, "-I", peer, source, target], check=True)
        return [
            own.set_index("day").is_alerting for _, own in pd.read_parquet(target).groupby("case")
        ]


def describe(title, verdicts):
    if title == QUIET:
        alarms = sum((flags & ~flags.shift(fill_value=False)).sum() for flags in verdicts)
        every = pd.concat(verdicts)
        return f"{365 * alarms / len(every):.1f} alarms a year, {every.mean():.0%} of days flagged"
    delays = pd.Series([flags.argmax() if flags.any() else float("inf") for flags in verdicts])
    found = (delays < WAIT_DAYS).sum()
    return f"{found} of {len(delays)} found, median delay {sorted(delays)[len(delays) // 2]} days"


def main(python):
    print("Simulated data.")
    for make in (bookings, istanbul):
        cases = list(make())
        theirs = evidently(python, cases)
        print(make.__doc__)
        for title in dict.fromkeys(case.title for case in cases):
            own = [n for n, case in enumerate(cases) if case.title == title]
            ours = [cases[n].flags.reindex(cases[n].days, fill_value=False) for n in own]
            print(f"  {title}\n    Offblock:  {describe(title, ours)}")
            print(f"    Evidently: {describe(title, [theirs[n] for n in own])}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
