"""The delay task's part in the nightly job."""

from collections.abc import Sequence
from contextlib import ExitStack
from datetime import date, timedelta
from typing import TYPE_CHECKING

from offblock.base import clock, code_version, settings
from offblock.base.home import Home
from offblock.products.delay import scope
from offblock.products.task import Outcome, Task
from offblock.quality import gate
from offblock.warehouse import days, issued
from offblock.warehouse.connection import Connection
from offblock.warehouse.run import Run

if TYPE_CHECKING:
    from offblock_ml.examples import Examples


class DelayTask(Task):
    name = scope.TASK
    domains = ("delay",)

    def skip_reason(self, run: Run, con: Connection) -> str | None:
        if scope.forecast_airports(run, con):
            return None
        if not (busiest := scope.busiest_airport(con)):
            return "No departures are loaded. Add some with `offblock load flights`."
        if named := [*run.airports, *run.settings.airports]:
            return f"No departures from {', '.join(named)} are loaded. The busiest is {busiest}."
        return f"No airport is chosen. Name one, as in `offblock run --airport {busiest}`."

    def plan(self, run: Run, con: Connection) -> None:
        chosen = scope.forecast_airports(run, con)
        first = scope.first_training_day(run.home, run.as_of)
        days.plan(con, "delay", _day_versions(run, con, chosen, first), run.forced_days)
        scope.add_holidays(con, chosen)
        issued.sync(run.home, con, self.name, "marts.delay_predictions")
        scope.ask(con, chosen, first, scope.TRAINING_HORIZONS, run.as_of)

    def parts(self, home: Home) -> Sequence[str]:
        return settings.load(home).airports

    def train(self, run: Run) -> Outcome:
        with run.connect() as con:
            codes = [airport.iata for airport in scope.forecast_airports(run, con)]
            codes = [c for c in codes if not gate.has_passed(con, self.name, f"train {c}")]
        outcomes = [self.train_part(run, code) for code in codes]
        return Outcome(metrics={k: v for each in outcomes for k, v in each.metrics.items()})

    def train_part(self, run: Run, part: str) -> Outcome:
        from offblock.lifecycle.models.training import Problem, retrain
        from offblock.products.delay import learning

        with run.connect() as con:
            found = [a for a in scope.with_departures(con, [part]) if learning.has_features(con, a)]
        if not found:
            return Outcome(f"{part} has no departures in the training window.")
        (airport,) = found

        def examples() -> "Examples":
            with run.connect() as con:
                rows = learning.examples(con, airport)
            # Training needs no warehouse, so on a cluster the airports train side by side.
            rest.enter_context(run.alongside())
            return rows

        lineup = learning.lineup(airport)
        with ExitStack() as rest:
            problem = Problem(self.name, airport.scope, lineup, examples, airport.is_simulated)
            version = retrain(run, problem).version
        return Outcome(metrics=version.summary(f"{part} "))

    def score(self, run: Run) -> Outcome:
        from offblock.products.delay import board

        with run.connect() as con:
            chosen = scope.forecast_airports(run, con)
            rows = board.predict(run, con, chosen)
            board.issue(run, con, rows)
            if not len(rows):
                return Outcome(_why_empty(run, con, chosen), {"departures": 0})
        absent = {*run.airports, *run.settings.airports} - set(rows.airport)
        return Outcome(
            board.describe(rows) + "".join(f" None is known from {c}." for c in sorted(absent)),
            {"departures": len(rows), "mean probability": float(rows.probability.mean())},
        )


def _day_versions(
    run: Run, con: Connection, chosen: list[scope.Airport], first: date
) -> dict[date, str]:
    """A day's features change with the facts in reach of it, and with the as-of while recent."""
    flights, weather = days.versions(con, "flights"), days.versions(con, "weather")
    today = run.as_of.date()
    versions = {}
    for day in clock.days_between(first, today + timedelta(scope.DAYS_AHEAD)):
        if day in flights:
            reach = clock.days_between(day - timedelta(scope.LOOKBACK_DAYS), day + timedelta(2))
            versions[day] = code_version.digest(
                chosen,
                scope.TRAINING_HORIZONS,
                run.as_of if day >= today - timedelta(scope.DAYS_AHEAD) else "past",
                *((flights.get(each), weather.get(each)) for each in reach),
            )
    return versions


def _why_empty(run: Run, con: Connection, chosen: list[scope.Airport]) -> str:
    codes = [airport.iata for airport in chosen]
    query = "select min(flight_date), max(flight_date) from facts.fct_schedules where origin in ?"
    first, last = con.execute(query, [codes]).fetchall()[0]
    example = max(first, last - timedelta(7))
    return (
        f"The board is empty: no departure from {', '.join(codes)} is known between "
        f"{clock.iso(run.as_of)} and the end of the next day. The flights loaded run from {first} "
        f"to {last}. To forecast from within an archive, add --as-of {example}T09:00:00Z."
    )


TASK = DelayTask()
