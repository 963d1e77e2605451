"""The load-factor task's part in the nightly job."""

from contextlib import suppress
from functools import partial

from offblock.base.errors import OffblockError
from offblock.products.load_factor import exports, handoff, overrides, scope
from offblock.products.load_factor.scope import REFORECASTS, SCORES, Scope, configured
from offblock.products.task import Outcome, Task
from offblock.quality import gate
from offblock.records import loads, predictions
from offblock.warehouse import issued
from offblock.warehouse.connection import Connection, scalar
from offblock.warehouse.run import Run

FEWEST_LABELS = 100
UNFINISHED = "The run has not finished, or it failed. `offblock status` says which."


class LoadFactorTask(Task):
    name = scope.TASK

    def collect(self, run: Run) -> None:
        """The hand-off says `missing` from here until the scores are published.

        A fault here would stop every task. `plan` or `after_publish` meets it again, for this one.
        """
        with suppress(OffblockError, OSError):
            exports.take_in(run.home, configured(run.home))
            if _is_wanted(run):
                handoff.write(run, "missing", UNFINISHED, [])

    def skip_reason(self, run: Run, con: Connection) -> str | None:
        with suppress(OffblockError):
            return None if _is_wanted(run) else scope.NO_BOOKINGS
        return None

    def plan(self, run: Run, con: Connection) -> None:
        wanted, today = Scope.find(run.home, con), run.as_of.date()
        wanted.ask(con, today, wanted.decided_on(today))
        overrides.sync(run.home, con)
        for mart in (SCORES, REFORECASTS):
            issued.sync(run.home, con, mart, f"marts.{mart}")

    def train(self, run: Run) -> Outcome:
        from offblock.lifecycle.models.training import Problem, retrain
        from offblock.products.load_factor import learning

        metrics: dict[str, float | int | str] = {}
        with run.connect() as con, learning.one_thread():
            wanted = Scope.find(run.home, con)
            for name, is_later in ((wanted.name, False), (wanted.later_name, True)):
                lineup = learning.lineup(wanted, is_later=is_later)
                examples = partial(learning.examples, con, wanted, is_later=is_later)
                problem = Problem(self.name, name, lineup, examples, wanted.is_simulated)
                version = retrain(run, problem).version
                metrics[f"{name} model"] = f"{version.version} ({version.recipe})"
                metrics[f"{name} training rows"] = version.training_rows
        return Outcome(metrics=metrics)

    def score(self, run: Run) -> Outcome:
        from offblock.lifecycle.models.serving import champion
        from offblock.products.load_factor import scoring

        with run.connect() as con:
            wanted = Scope.find(run.home, con)
            scoring.issue_scores(run, con, wanted)
            again = scoring.issue_reforecasts(run, con, wanted)
            rows = handoff.tonight(con, wanted, run.as_of.date())
            faults = [*filter(None, [_why_out_of_reach(run, con, wanted)])]
        if not _is_in_service(run):
            return Outcome(" ".join(faults) or "No flight reaches its decision day.", {"scores": 0})
        version = champion(run, self.name, wanted.name).version
        if fallbacks := sum(row["is_fallback"] for row in rows):
            faults.append(f"{fallbacks:,} lack their snapshot or capacity, and have a fallback.")
        if rows and version.training_rows < FEWEST_LABELS:
            faults.append(f"Only {version.training_rows} flown flights are there to learn from.")
        faults += [f"An export was not taken in: {why}" for why in exports.refusals(run.home)]
        flagged = sum(row["should_close"] for row in rows)
        summary = (
            f"{len(rows):,} {'simulated ' * wanted.is_simulated}flights scored at "
            f"D-{wanted.settings.decision_days} by {version.recipe}, {flagged:,} flagged to close."
        )
        metrics = {"scores": len(rows), "flagged": flagged, "fallbacks": fallbacks}
        return Outcome(
            " ".join([summary, *faults]), {**metrics, "re-forecasts": again}, bool(faults)
        )

    def after_publish(self, run: Run) -> None:
        if run.command != "run":
            return
        if not _is_in_service(run):
            handoff.path(run).unlink(missing_ok=True)
            return
        with run.connect() as con:
            wanted = Scope.find(run.home, con)
            rows = handoff.tonight(con, wanted, run.as_of.date())
            status, note = gate.outcome(con, self.name, "score")
        if status == "degraded" and not rows:
            handoff.write(run, "missing", note, [])
            raise OffblockError(note)
        handoff.write(run, "degraded" if status == "degraded" else "complete", note, rows)


def _is_in_service(run: Run) -> bool:
    """Whether someone expects scores. A home that only holds an archive has none to miss."""
    return bool(configured(run.home).export_folder or predictions.issues(run.home, SCORES))


def _is_wanted(run: Run) -> bool:
    return any(load.kind == "bookings" for load in loads.active(run.home)) or _is_in_service(run)


def _why_out_of_reach(run: Run, con: Connection, wanted: Scope) -> str | None:
    """A day with no flights within the schedule is no fault. A day outside it is."""
    day, days = wanted.decided_on(run.as_of.date()), wanted.settings.decision_days
    query = "select {}(departure_date) from facts.fct_booking_schedules where is_simulated = ?"
    first, last = (scalar(con, query.format(end), wanted.is_simulated) for end in ("min", "max"))
    if first is None:
        return "No flight_day table is loaded. Add one with `offblock load bookings`."
    if first <= day <= last:
        return None
    return (
        f"Today's decisions are for {day}, and the flights loaded run from {first} to {last}. "
        f"Load a newer export, or give an --as-of {days} days before one of those dates."
    )


TASK = LoadFactorTask()
