"""Scores the legs that have reached their decision day, and forecasts again those past it."""

from collections.abc import Iterator
from datetime import date
from typing import Any

import pandas as pd

from offblock.lifecycle.models import registry
from offblock.lifecycle.models.serving import Champion, champion
from offblock.pages.formats import count
from offblock.products.load_factor import learning, pricing
from offblock.products.load_factor.scope import (
    KINDS,
    NEWEST_REVISION,
    REFORECASTS,
    SCORES,
    TASK,
    Scope,
)
from offblock.quality import checks
from offblock.records import loads, predictions
from offblock.warehouse import declarations, issued
from offblock.warehouse.connection import Connection, scalar
from offblock.warehouse.run import Run

# The legs that are known, as of $1, to be cancelled.
CANCELLED = """select leg_id from facts.fct_booking_schedules where known_at <= $1
    group by leg_id having arg_max(is_cancelled, known_at)"""


def issue_scores(run: Run, con: Connection, scope: Scope) -> None:
    """Score each leg still to leave that has no score, whose own inputs have changed, or whose
    score saw a file that is now retracted."""
    model, later = champion(run, TASK, scope.name), champion(run, TASK, scope.later_name)
    rows = _unissued(run, con, scope, SCORES, "=")
    if not len(rows):
        return
    whole, gaps = rows[rows.has_snapshot], rows[~rows.has_snapshot]
    scored = _forecast(whole, model, later).assign(
        pickup_probability=model.probability_by(learning.BASELINE, whole)
    )
    if len(gaps):
        history = learning.history(con, scope)
        chances = learning.fallback(con, history, gaps)
        names = gaps.load_ratio.notna().map({True: "pickup_fallback", False: "prevalence"})
        stand_ins = gaps.assign(probability=chances, pickup_probability=chances, model=names)
        scored = pd.concat([scored, stand_ins]).sort_index()
    scored = pricing.decide(con, scored, _forecaster(model, later), scope.settings)
    scored = scored.assign(
        is_fallback=~scored.has_snapshot,
        pickup_should_close=scored.pickup_probability >= pricing.threshold(scored.cost_ratio),
        note=[_note(row, run.as_of.date()) for _, row in scored.iterrows()],
    )
    issue(run, con, SCORES, scored)


def issue_reforecasts(run: Run, con: Connection, scope: Scope) -> int:
    """Forecast each leg past its decision day at its newest snapshot. Returns how many are new."""
    model = champion(run, TASK, scope.later_name)
    rows = _unissued(run, con, scope, REFORECASTS, "<")
    rows = rows[rows.has_snapshot]
    # The pickup rule knows nothing of how far out a snapshot is, so it cannot stand in here.
    if not len(rows) or model.version.recipe == learning.BASELINE:
        return 0
    decided = pricing.decide(con, _forecast(rows, model), model.estimator, scope.settings)
    issue(run, con, REFORECASTS, decided)
    return len(rows)


def _unissued(run: Run, con: Connection, scope: Scope, mart: str, relation: str) -> pd.DataFrame:
    # Nights are caught up from the first on which the job ran, and not from before it.
    oldest = registry.first(run.home, TASK, scope.name)
    first = date.min
    if oldest and mart == SCORES:
        # A run as of a later time may have trained a model, and found nothing to score.
        issued_on = scalar(con, f"select min(predicted_at)::date from marts.{mart}")
        trained_on = date.fromisoformat(oldest.trained_at[:10])
        first = scope.decided_on(min(trained_on, issued_on or run.as_of.date()))
    compared = ("days_out", "snapshot_days_out", "bookings", "capacity", "fares")
    is_new = " or ".join(f"features.{name} is distinct from latest.{name}" for name in compared)
    return con.execute(
        f"""select features.*, coalesce(latest.revision, 0) + 1 as revision,
            coalesce(latest.issue_id in $4, false) as is_misled
        from (
            select *, {learning.HAS_SNAPSHOT} as has_snapshot from {scope.features.relation}
            left join {pricing.FARES} using (leg_id, cutoff_at)
        ) as features
        left join (
            from marts.{mart} where departure_date >= $2
            {NEWEST_REVISION}
        ) as latest using (leg_id)
        where features.departure_date >= $2 and features.days_out {relation} $3
            and ({is_new} or is_misled or latest.is_withdrawn) and leg_id not in ({CANCELLED})
        order by features.departure_date, features.flight_no, features.route, leg_id""",
        [
            run.as_of,
            max(first, run.as_of.date()),
            scope.settings.decision_days,
            ["", *_misled(run, con, mart)],
        ],
    ).df()


def _misled(run: Run, con: Connection, mart: str) -> Iterator[str]:
    """The issues about legs still to leave that saw a load which has been retracted since."""
    query = (
        f"select issue_id, max(last_load_id) from marts.{mart} where departure_date >= ? group by 1"
    )
    last_loads = dict(con.execute(query, [run.as_of.date()]).fetchall())
    for each in predictions.issues(run.home, mart) if loads.retracted_ids(run.home) else ():
        last = last_loads.get(each.issue_id)
        if last and loads.retracted_since(run.home, last, each.retracted(), KINDS):
            yield each.issue_id


def _forecast(rows: pd.DataFrame, model: Champion, *others: Champion) -> pd.DataFrame:
    rows = rows.assign(
        probability=model.probability(rows),
        model=model.version.recipe,
        model_version=model.version.version,
    )
    forecaster = _forecaster(model, *others)
    return rows.join(forecaster.outlook(rows)) if forecaster and len(rows) else rows


def _forecaster(*models: Champion) -> Any:
    """The first of the models that forecasts the load itself, if any does."""
    return next((each.estimator for each in models if hasattr(each.estimator, "outlook")), None)


def _note(row: pd.Series, today: date) -> str | None:
    late = (today - row.cutoff_at.date()).days
    cause = "a file was retracted" if row.is_misled else "a later export changed its inputs"
    notes = [f"Revised, as {cause}."] * (row.revision > 1)
    notes += [f"Issued {count(late, 'day')} after the decision day."] * (late > 0)
    if pd.isna(row.load_ratio):
        lacking = "snapshot" if pd.isna(row.bookings) else "capacity"
        notes.append(f"No {lacking} is known, so this is the share of past flights that filled.")
    elif not row.has_snapshot:
        notes.append(
            f"The D-{row.days_out} snapshot is missing, so this is a pickup rule on "
            f"D-{row.snapshot_days_out}."
        )
    return " ".join(notes) or None


def issue(run: Run, con: Connection, mart: str, rows: pd.DataFrame) -> None:
    rows = rows.assign(predicted_at=run.as_of, last_load_id=run.last_load_id)
    rows = rows.assign(is_withdrawn=rows.get("is_withdrawn", False))
    table = declarations.mart(mart)
    rows = rows[[name for name in table.column_names if name in rows]]
    checks.require(checks.check_rows(run, {table: rows}), "Nothing was issued.")
    predictions.issue(run.home, mart, run.as_of, rows)
    issued.sync(run.home, con, mart, f"marts.{mart}")
