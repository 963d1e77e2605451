"""The booking-time task's part in the nightly job."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

from offblock.base import clock, code_version
from offblock.base.home import Home
from offblock.ingest import bts
from offblock.products.booking_time import scope
from offblock.products.task import Asset, Metadata, Outcome, Task, Training
from offblock.warehouse import days, declarations, reference
from offblock.warehouse.connection import Connection
from offblock.warehouse.run import Run

MONTHS = "booking_time_months"
MODEL = f"models.{scope.TASK}"
READS = ("marts.booking_time_features", "marts.booking_time_labels")
STUDY = tuple(f"marts.booking_time_{name}" for name in ("splits", "cutoffs", "significance"))
NO_MODEL = "No model yet: it learns from archived flights that arrived some days ago."


class BookingTimeTask(Task):
    name = scope.TASK
    scores = (Asset("marts.booking_time_weights", (MODEL,)),)

    def collect(self, run: Run) -> None:
        """Catch up with BTS. A fault stops no task: it waits a night, and `status` shows it."""
        for month in [] if run.is_as_of_given else bts.missing_months(run.home, run.as_of.date()):
            found = bts.download(run.home, month)
            run.say(f"{self.name}: BTS {found}")
            if found.status == "failed":
                break

    def skip_reason(self, run: Run, con: Connection) -> str | None:
        if scope.arrival_day(con):
            return None
        return "No archived flight has both a departure and an arrival. BTS files have them."

    def plan(self, run: Run, con: Connection) -> None:
        reference.add_holidays(con, "US")
        days.plan(con, MONTHS, _month_versions(con))
        last = scope.last_training_day(con, run.as_of)
        wanted = scope.training_days(con, scope.settings_of(run.home), last)
        end = clock.midnight(last + timedelta(1)).isoformat()
        wanted[-scope.SERVICE_DAYS :] = [
            replace(each, services_cutoff_at=end) for each in wanted[-scope.SERVICE_DAYS :]
        ]
        days.plan(con, self.name, _day_versions(con, wanted))
        scope.ask(con, wanted)

    def trainings(self, home: Home) -> Sequence[Training]:
        model = Asset(MODEL, READS, "The champion, retrained when a month of arrivals is complete.")
        return [Training("train", (model, *(Asset(n, READS) for n in STUDY)), self._train)]

    def _train(self, run: Run, names: Collection[str]) -> dict[str, Metadata]:
        from offblock.lifecycle.models import registry
        from offblock.lifecycle.models.problem import Problem
        from offblock.lifecycle.models.training import retrain
        from offblock.products.booking_time import learning
        from offblock_ml.booking_time.recipes import lineup

        with run.connect() as con:
            if not learning.has_examples(con):
                learning.clear(con, STUDY)
                return {name: {"note": NO_MODEL} for name in names}
            found: dict[str, Metadata] = {}
            if MODEL in names:
                recipes = lineup(scope.settings_of(run.home).embargo_days)
                problem = Problem(self.name, scope.SCOPE, recipes, partial(learning.examples, con))
                # It trains seldom anyway, so a replay that skips training does not skip this.
                found[MODEL] = retrain(replace(run, may_train=True), problem).version.summary()
            if not set(names).isdisjoint(STUDY):
                champion = registry.champions(run.home, self.name).get(scope.SCOPE)
                learning.write_study(con, champion.version if champion else "")
                found |= {name: {} for name in STUDY}
        return found

    def score(self, run: Run) -> Outcome:
        from offblock.lifecycle.models.serving import champion
        from offblock.products.booking_time import learning

        with run.connect() as con:
            if not learning.has_examples(con):
                learning.clear(con, ["marts.booking_time_weights"])
                return Outcome(NO_MODEL)
            model = champion(run, self.name, scope.SCOPE)
            weights = learning.write_weights(con, model)
        version = model.version
        return Outcome(
            f"`offblock predict` uses {version.recipe}, trained on {version.training_rows:,} "
            f"flights up to {version.last_date}.",
            {"weights": weights},
        )


def _month_versions(con: Connection) -> dict[date, str]:
    months = defaultdict(list)
    for day, version in sorted(days.planned(con, "flights_as_of").items()):
        months[day.replace(day=1)].append((day, version))
    return {month: code_version.digest(*versions) for month, versions in months.items()}


def _day_versions(con: Connection, wanted: list[scope.Wanted]) -> dict[date, str]:
    """A day changes with the facts in reach of it. The as-of time plays no part."""
    flights, versions = days.planned(con, "flights"), {}
    lookback_days = declarations.variables()["booking_time_lookback_days"]
    for each in (each for each in wanted if each.day in flights):
        first = each.day - timedelta(each.embargo_days + lookback_days)
        reach = clock.days_between(first, each.day + timedelta(scope.SERVICE_DAYS + 1))
        versions[each.day] = code_version.digest(each, *map(flights.get, reach))
    return versions


TASK = BookingTimeTask()
