"""The booking-time task's part in the nightly job."""

from collections import defaultdict
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

from offblock.base import clock, code_version
from offblock.ingest import bts
from offblock.products.booking_time import scope
from offblock.products.task import Outcome, Task
from offblock.warehouse import days, work
from offblock.warehouse.connection import Connection
from offblock.warehouse.run import Run

MONTHS = "booking_time_months"
NO_MODEL = "No model yet: it learns from archived flights that arrived some days ago."


class BookingTimeTask(Task):
    name = scope.TASK
    domains = (scope.TASK, MONTHS)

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
        work.add_holidays(con, "US")
        days.plan(con, MONTHS, _month_versions(con))
        last = scope.last_training_day(con, run.as_of)
        wanted = scope.training_days(con, scope.settings_of(run.home), last)
        end = clock.midnight(last + timedelta(1)).isoformat()
        wanted[-scope.SERVICE_DAYS :] = [
            replace(each, services_cutoff_at=end) for each in wanted[-scope.SERVICE_DAYS :]
        ]
        stale = days.plan(con, self.name, _day_versions(con, wanted), run.forced_days)
        scope.ask(con, (each for each in wanted if each.day in stale))

    def train(self, run: Run) -> Outcome:
        from offblock.lifecycle.models.training import Problem, retrain
        from offblock.products.booking_time import learning
        from offblock_ml.booking_time.recipes import lineup

        with run.connect() as con:
            if not learning.has_examples(con):
                learning.clear(con, "train")
                return Outcome(NO_MODEL)
            recipes = lineup(scope.settings_of(run.home).embargo_days)
            problem = Problem(self.name, scope.SCOPE, recipes, partial(learning.examples, con))
            version = retrain(run, problem).version
            learning.write_study(con, version.version)
        return Outcome(metrics=version.summary())

    def score(self, run: Run) -> Outcome:
        from offblock.lifecycle.models.serving import champion
        from offblock.products.booking_time import learning

        with run.connect() as con:
            if not learning.has_examples(con):
                learning.clear(con, "score")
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
    for day, version in sorted(days.versions(con, "flights_as_of").items()):
        months[day.replace(day=1)].append((day, version))
    return {month: code_version.digest(*versions) for month, versions in months.items()}


def _day_versions(con: Connection, wanted: list[scope.Wanted]) -> dict[date, str]:
    """A day changes with the facts in reach of it. The as-of time plays no part."""
    flights, versions = days.versions(con, "flights"), {}
    for each in (each for each in wanted if each.day in flights):
        first = each.day - timedelta(each.embargo_days + scope.LOOKBACK_DAYS)
        reach = clock.days_between(first, each.day + timedelta(scope.SERVICE_DAYS + 1))
        versions[each.day] = code_version.digest(each, *map(flights.get, reach))
    return versions


TASK = BookingTimeTask()
