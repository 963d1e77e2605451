"""Holds issued forecasts against what happened, and recalibrates a champion that is off."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta

import pandas as pd

from offblock.lifecycle.models import decisions, recipes, registry
from offblock.lifecycle.monitors.base import Breach, Signal, Topic
from offblock.lifecycle.monitors.signals import day, episode, place
from offblock.warehouse.run import Run
from offblock_ml.calibration import fitted_shift, shifted
from offblock_ml.monitors import forecasts
from offblock_ml.monitors.forecasts import Cadence

SMALLEST_CHANGE = 0.02
LEAST_OWN_SHARE = 0.4


@dataclass(frozen=True)
class Forecasts:
    task: str
    scope: str
    """The model's name in the registry."""
    topic: Topic
    cadence: Cadence
    event: str
    """What a label means, as in "left late"."""
    baseline: str
    outcomes: pd.DataFrame
    """`day`, `period_date`, `subject`, `subject_id`, `label`, `issued`, `baseline` and
    `model_version`. `period_date` is null where the period is not over yet."""
    is_main: bool = True
    """Whether these are the chances that a version's recalibration moves."""


def signals(run: Run, of: Forecasts) -> Iterator[Signal]:
    rows = _with_raw_chances(run, of)
    beginnings = []
    for subject, own in rows[rows.period_date.notna()].groupby("subject"):
        topic = replace(of.topic, subject=str(subject))
        calibration = _calibration(replace(topic, monitor="calibration"), own, of)
        beginnings += [calibration.breach.since_date] if calibration.breach else []
        yield calibration
        yield _skill(replace(topic, monitor="skill"), own.dropna(subset="baseline"), of)
    if of.is_main:
        _recalibrate(run, of, rows, min(beginnings, default=None))


def _with_raw_chances(run: Run, of: Forecasts) -> pd.DataFrame:
    """Undo each version's recalibration, or a correction that works would cancel itself."""
    rows = of.outcomes
    names = rows.model_version.dropna().unique()
    found = [v for name in names if (v := registry.find(run.home, of.task, of.scope, name))]
    # What a retracted file taught a version says nothing about the next one.
    misled = [v.version for v in found if registry.retracted_lessons(run.home, v)]
    rows = rows[~rows.model_version.isin(misled)]
    shifts = rows.model_version.map({v.version: v.log_odds_shift * of.is_main for v in found})
    return rows.assign(
        raw=shifted(rows.issued.to_numpy(float), -shifts.astype(float).fillna(0).to_numpy()),
        trained_at=rows.model_version.map({v.version: v.trained_at for v in found}),
    )


def _calibration(topic: Topic, outcomes: pd.DataFrame, of: Forecasts) -> Signal:
    readings, breach = forecasts.calibration(outcomes, of.cadence), None
    if found := episode(readings):
        since, observed, expected = found
        digits = int(abs(observed - expected) < 0.02)  # Or the two might be rounded alike.
        message = (
            f"Since {day(since)}, {observed:.{digits}%} of {_flights(topic)} {of.event}, where the "
            f"model expected {expected:.{digits}%}."
        )
        remedy = (
            "The model recalibrates on recent days until this ends, unless its version is held."
            if of.is_main
            else "The nightly retrain will follow a lasting change."
        )
        advice = (
            f"{remedy} Check whether the operation or the source's figures changed on that date."
        )
        breach = Breach(since, message, advice, observed, expected)
    return Signal(topic, {f"share that {of.event}": readings}, breach)


def _skill(topic: Topic, outcomes: pd.DataFrame, of: Forecasts) -> Signal:
    readings, breach = forecasts.skill(outcomes, of.cadence), None
    if found := episode(readings):
        since, observed, expected = found
        message = recipes.explained(
            f"Since {day(since)}, the forecasts for {_flights(topic)} have done worse than "
            f"{of.baseline}, with {-observed:.0%} more squared error."
        )
        advice = (
            f"Look for a drift or volume alert of that date, and trust {of.baseline} meanwhile. "
            "`offblock models rollback` or `offblock models promote` changes the model."
        )
        breach = Breach(since, message, advice, observed, expected)
    return Signal(topic, {f"skill against {of.baseline}": readings}, breach)


def _flights(topic: Topic) -> str:
    """A subject is a market, unless it is all of them or an outcome."""
    whole = dict.fromkeys(("all markets", "arrivals", "cancellations"), "the flights")
    whole["departures"] = "the departures"
    return f"{whole.get(topic.subject, f'the {topic.subject} flights')} at {place(topic)}"


def _recalibrate(run: Run, of: Forecasts, rows: pd.DataFrame, since: date | None) -> None:
    """Record a version whose shift fits the recent days of an open alert, or has none after it."""
    last = decisions.latest(run.home, of.task, of.scope)
    current = registry.champions(run.home, of.task).get(of.scope)
    if last is None or current is None or last.is_held:
        return
    if since is None:
        if not current.calibrated_from_date:
            return
        new = replace(current, log_odds_shift=0.0, calibrated_from_date=None)
        reason = "The model's own chances are right again, so the recalibration is dropped."
    else:
        first = max(since, rows.day.max().date() - timedelta(of.cadence.recent_days - 1))
        recent = rows[rows.day >= pd.Timestamp(first)]
        if current.calibrated_from_date:
            # Older weights had learned less of the change, so their errors would overcorrect. The
            # shift that a retrain fitted stands until its own weights have made the forecasts.
            is_own = recent.trained_at == current.trained_at
            if is_own.mean() < LEAST_OWN_SHARE:
                return
            recent = recent[is_own]
        shift = fitted_shift(recent.label.to_numpy(bool), recent.raw.to_numpy(float))
        if abs(shift - current.log_odds_shift) < SMALLEST_CHANGE and current.calibrated_from_date:
            return
        new = replace(
            current,
            log_odds_shift=shift,
            calibrated_from_date=str(first),
            calibration_days=of.cadence.recent_days,
        )
        reason = (
            f"A calibration alert is open. Since {day(recent.day.min())}, "
            f"{recent.label.mean():.0%} {of.event} where the model expected "
            f"{recent.raw.mean():.0%}, so {recipes.shift_in_words(shift)}."
        )
    saved = registry.save(run.home, replace(new, kind="recalibrated"))
    decisions.decide(run.home, saved, run.as_of, "recalibrated", reason)
