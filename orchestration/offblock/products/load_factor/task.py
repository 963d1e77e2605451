"""The load-factor task's part in the nightly job."""

from collections.abc import Collection, Sequence
from functools import partial

from offblock.base.home import Home
from offblock.pages.formats import count
from offblock.products.load_factor import actions, exports, handoff, overrides, planning, scope
from offblock.products.load_factor.monitors import bookings, calibration
from offblock.products.load_factor.scope import (
    ACTIONS,
    DECISIONS,
    REFORECASTS,
    SCORES,
    Scope,
    configured,
)
from offblock.products.task import Asset, Metadata, Outcome, Task, Training
from offblock.records import loads, predictions
from offblock.records.ledger import Result, Status
from offblock.warehouse import issued
from offblock.warehouse.connection import Connection, scalar
from offblock.warehouse.run import Run

FEWEST_LABELS = 100
UNFINISHED = "The run has not finished, or it failed. `offblock status` says which."


MODEL, FEATURES = f"models.{scope.TASK}", "marts.load_factor_features"
CLASSES, CURVES = "marts.load_factor_classes", "marts.load_factor_curves"
OVERRIDES = "marts.load_factor_overrides"
ISSUED = "records.load_factor_scores"


class LoadFactorTask(Task):
    name = scope.TASK
    batch_sources = ("bookings file",)
    inputs = (
        Asset(OVERRIDES),
        Asset(
            ISSUED,
            description="The scores issued before this run, read from the records.",
            table=f"marts.{SCORES}",
        ),
    )
    scores = (
        Asset(f"marts.{SCORES}", (MODEL, "monitors.load_factor", FEATURES, CLASSES, ISSUED)),
        Asset(f"marts.{REFORECASTS}", (MODEL, FEATURES, CLASSES)),
        Asset(f"marts.{DECISIONS}", (f"marts.{SCORES}", f"marts.{REFORECASTS}", CURVES)),
        Asset(f"marts.{ACTIONS}", (f"marts.{DECISIONS}", OVERRIDES)),
    )
    watches = (bookings.WATCH, calibration.WATCH)
    split = planning.SPLIT

    def collect(self, run: Run) -> None:
        exports.take_in(run.home, configured(run.home))

    def read(self, run: Run, con: Connection, names: Collection[str]) -> None:
        super().read(run, con, names)
        if OVERRIDES in names:
            overrides.sync(run.home, con)
        for mart in (SCORES, REFORECASTS) if ISSUED in names else ():
            issued.sync(run.home, con, mart, f"marts.{mart}")

    def skip_reason(self, run: Run, con: Connection) -> str | None:
        return None if _is_wanted(run) else scope.NO_BOOKINGS

    def plan(self, run: Run, con: Connection) -> None:
        wanted, today = Scope.find(run, con), run.as_of.date()
        wanted.ask(con, today, wanted.decided_on(today))
        planning.plan(con, wanted, today)

    def trainings(self, home: Home) -> Sequence[Training]:
        words = "The champions for the decision day and for later snapshots, retrained each night."
        model = Asset(MODEL, (FEATURES, "marts.load_factor_labels"), words)
        return [Training("train", (model,), self._train)]

    def _train(self, run: Run, names: Collection[str]) -> dict[str, Metadata]:
        from offblock.lifecycle.models.problem import Problem
        from offblock.lifecycle.models.training import retrain
        from offblock.products.load_factor import learning

        found: Metadata = {}
        with run.connect() as con, learning.one_thread():
            wanted = Scope.find(run, con)
            for name, is_later in ((wanted.name, False), (wanted.later_name, True)):
                lineup = learning.lineup(wanted, is_later=is_later)
                examples = partial(learning.examples, con, wanted, is_later=is_later)
                problem = Problem(
                    self.name, name, lineup, examples, wanted.is_simulated, scope.KINDS
                )
                summary = retrain(run, problem).version.summary()
                found |= {f"{name} {key}": value for key, value in summary.items()}
        return {MODEL: found}

    def score(self, run: Run) -> Outcome:
        from offblock.lifecycle.models.serving import champion
        from offblock.products.load_factor import decisions, scoring, withdrawals

        with run.connect() as con:
            wanted = Scope.find(run, con)
            withdrawn = withdrawals.withdraw(run, con)
            scoring.issue_scores(run, con, wanted)
            again = scoring.issue_reforecasts(run, con, wanted)
            decisions.write(con, wanted, run.as_of.date())
            todo, unused = actions.write(con), _unused_ratios(con, wanted)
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
            f"{count(len(rows), 'simulated ' * wanted.is_simulated + 'flight')} scored at "
            f"D-{wanted.settings.decision_days} by {version.recipe}, {flagged:,} flagged to close."
        ) + f" {withdrawn:,} earlier scores are withdrawn." * bool(withdrawn)
        summary += f" Actions on earlier ones: {len(todo):,}." * bool(todo)
        summary += f" No flight has the cost ratio set for {', '.join(unused)}." * bool(unused)
        metrics = {"scores": len(rows), "flagged": flagged, "fallbacks": fallbacks}
        metrics |= {"actions": len(todo), "re-forecasts": again}
        status: Status = ("degraded" if rows else "failed") if faults else "published"
        return Outcome(" ".join([summary, *faults]), metrics, status)

    def hand_off(self, run: Run, result: Result | None) -> None:
        """The file says `missing` from the start of a run until the scores are published."""
        if result is None or result.status == "failed":
            if _is_wanted(run):
                handoff.write(run, "missing", result.note if result else UNFINISHED)
        elif not _is_in_service(run):
            handoff.path(run).unlink(missing_ok=True)
        else:
            with run.connect() as con:
                wanted, today = Scope.find(run, con), run.as_of.date()
                rows, withdrawn = handoff.tonight(con, wanted, today), handoff.withdrawn(con, today)
                todo = handoff.actions(con)
            status = "degraded" if result.status == "degraded" else "complete"
            handoff.write(run, status, result.note, rows, withdrawn, todo)


def _is_in_service(run: Run) -> bool:
    """Whether someone expects scores. A home that only holds an archive has none to miss."""
    return bool(configured(run.home).export_folder or predictions.issues(run.home, SCORES))


def _is_wanted(run: Run) -> bool:
    return any(load.kind == "bookings" for load in loads.active(run.home)) or _is_in_service(run)


def _unused_ratios(con: Connection, wanted: Scope) -> list[str]:
    """The markets and routes that have a cost ratio and no flight, as when one is misspelled."""
    legs = con.execute("select distinct market, route from facts.fct_booking_schedules").fetchall()
    markets, routes = ({leg[n] for leg in legs} for n in (0, 1))
    return [
        *(name for name in wanted.settings.market_cost_ratios if name.lower() not in markets),
        *(r for r in wanted.settings.route_cost_ratios if scope.tidy_route(r) not in routes),
    ]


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
