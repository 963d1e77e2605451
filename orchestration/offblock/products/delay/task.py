"""The delay task's part in the nightly job."""

from collections.abc import Collection, Sequence
from datetime import date, datetime, timedelta

from offblock.base import clock, code_version
from offblock.base.home import Home
from offblock.products.core.forecast_airports import (
    Airport,
    busiest_airport,
    forecast_airports,
)
from offblock.products.delay import feeds, scope, training
from offblock.products.delay.monitors import drift, forecasts
from offblock.products.task import Asset, Outcome, Task, Training
from offblock.warehouse import days, issued
from offblock.warehouse.connection import Connection
from offblock.warehouse.run import Run
from offblock.warehouse.spans import Split, stale

PREDICTIONS = "marts.delay_predictions"


def _departures_to_build(con: Connection) -> str:
    return f"""select distinct flight_id, flight_date as day from facts.fct_schedules
        where day in {stale("delay")} and origin in (select airport from control.delay_airports)"""


class DelayTask(Task):
    name = scope.TASK
    inputs = (
        Asset(
            "records.delay_predictions",
            description="The forecasts issued before this run, read from the records.",
            table=PREDICTIONS,
        ),
    )
    scores = (
        Asset(
            "marts.delay_board",
            ("models.delay", "monitors.delay", "marts.delay_features", scope.INBOUNDS),
        ),
        Asset(PREDICTIONS, ("marts.delay_board", "records.delay_predictions")),
        Asset(
            "marts.delay_feeds",
            (
                "facts.fct_schedules",
                "facts.fct_departures",
                "facts.fct_arrivals",
                "facts.fct_flight_updates",
                "raw.pulls",
            ),
        ),
        Asset("marts.delay_board_history", ("marts.delay_board", PREDICTIONS)),
    )
    split = Split(("marts.delay_features", scope.INBOUNDS), _departures_to_build, most_rows=35_000)
    watches = (forecasts.WATCH, drift.WATCH)

    def read(self, run: Run, con: Connection, names: Collection[str]) -> None:
        issued.sync(run.home, con, self.name, PREDICTIONS)

    def skip_reason(self, run: Run, con: Connection) -> str | None:
        if forecast_airports(run, con):
            return None
        if not (busiest := busiest_airport(con)):
            return "No departures are loaded. Add some with `offblock load flights`."
        if named := [*run.airports, *run.settings.airports]:
            return f"No departures from {', '.join(named)} are loaded. The busiest is {busiest}."
        return f"No airport is chosen. Name one, as in `offblock run --airport {busiest}`."

    def plan(self, run: Run, con: Connection) -> None:
        chosen = forecast_airports(run, con)
        first = scope.first_training_day(run.home, run.as_of)
        cutoffs = feeds.cutoffs(feeds.hear(con, chosen, run.as_of))
        days.plan(con, "delay", _day_versions(run, con, chosen, first, cutoffs))
        scope.add_holidays(con, chosen)
        scope.ask(con, chosen, first, scope.TRAINING_HORIZONS, run.as_of, cutoffs)

    def trainings(self, home: Home) -> Sequence[Training]:
        return training.trainings(home)

    def score(self, run: Run) -> Outcome:
        from offblock.products.delay import board

        with run.connect() as con:
            chosen = forecast_airports(run, con)
            heard = feeds.hear(con, chosen, run.as_of)
            rows = board.predict(run, con, scope.features(run), chosen, heard)
            board.issue(run, con, rows, heard, since=run.as_of)
            if not len(rows):
                return Outcome(_why_empty(run, con, chosen), {"departures": 0})
        absent = {*run.airports, *run.settings.airports} - set(rows.airport)
        return Outcome(
            board.describe(rows, heard)
            + "".join(f" None is known from {c}." for c in sorted(absent)),
            {"departures": len(rows), "mean probability": float(rows.probability.mean())},
        )


def _day_versions(
    run: Run, con: Connection, chosen: list[Airport], first: date, cutoffs: dict[str, datetime]
) -> dict[date, str]:
    """A day's features change with the facts in reach of it, and with the as-of while recent."""
    flights, weather = days.planned(con, "flights"), days.planned(con, "weather")
    today = run.as_of.date()
    earlier = (day for at in cutoffs.values() for day in scope.days_read_by(at.date()))
    recent = run.as_of, cutoffs, [(flights.get(day), weather.get(day)) for day in earlier]
    versions = {}
    for day in clock.days_between(first, today + timedelta(scope.DAYS_AHEAD)):
        if day in flights:
            versions[day] = code_version.digest(
                chosen,
                scope.TRAINING_HORIZONS,
                recent if day >= today - timedelta(scope.DAYS_AHEAD) else "past",
                *((flights.get(each), weather.get(each)) for each in scope.days_read_by(day)),
            )
    return versions


def _why_empty(run: Run, con: Connection, chosen: list[Airport]) -> str:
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
