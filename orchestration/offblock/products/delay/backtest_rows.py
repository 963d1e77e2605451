"""The rows of a delay backtest. History is summed once, and the rest a span of days at a time."""

from collections.abc import Iterator
from datetime import date, timedelta

import pandas as pd

from offblock.base import clock
from offblock.base.errors import OffblockError
from offblock.products.core.forecast_airports import Scope
from offblock.products.delay import learning
from offblock.products.delay import scope as scoping
from offblock.products.delay.scope import INBOUNDS, LABELS, REQUESTS, TASK
from offblock.warehouse.connection import scalar
from offblock.warehouse.run import Run
from offblock.warehouse.sandbox import Sandbox
from offblock_ml.examples import Examples

HORIZONS = (1440, 360, 120, 30)
SHARED = (REQUESTS, *scoping.DAILY_STATE, "features.delay_legs", "features.delay_sightings")
MOST_BUILT_ROWS, MOST_READ_ROWS = 330_000, 110_000


class BacktestRows:
    def __init__(
        self, run: Run, box: Sandbox, scope: Scope, first: date, last: date, requests: str = ""
    ) -> None:
        """`requests` is a query of the flights and cutoffs to test, in place of the `HORIZONS`."""
        self.run, self.box, self.con, self.scope = run, box, box.con, scope
        self.features = scoping.features(run)
        self.first, self.last = first, last
        start = min(airport.start_of(first) for airport in scope.learns_from)
        self.trained_at = start - timedelta(minutes=max(HORIZONS))
        self._request_tests()
        if requests:
            self.con.execute(f"create or replace table test_requests as {requests}")
        self._request_training()
        self.con.execute(f"insert into {REQUESTS} from test_requests")
        box.build(*SHARED, given=[REQUESTS], tidy=True)

    def training(self) -> Examples:
        """As they stood at the first prediction. Call this before `tests`."""
        self._build("training_requests")
        examples = learning.examples(self.con, self.features, self.scope)
        # Training needs the memory.
        for name in (*self.features.tables, INBOUNDS):
            self.con.execute(f"drop table {name}")
        return examples

    def tests(self) -> Iterator[pd.DataFrame]:
        """The rows with a known outcome, in pieces."""
        for name in LABELS:
            self.con.execute(f"create or replace table {name} as from test_{name.split('.')[1]}")
        for read in self.built_spans():
            # A horizon counts from the schedule known at the cutoff, which can have moved.
            asked = f"features.flight_date {read} and features.horizon_minutes in {HORIZONS}"
            query = learning.settled(self.features, self.scope.learns_from, asked)
            yield learning.rows(self.con, self.features, query)

    def built_spans(self) -> Iterator[str]:
        """Conditions on `flight_date`. Each comes while the test features of its days are built."""
        for built in self._spans("test_requests", MOST_BUILT_ROWS):
            self._build(f"test_requests where flight_date {built}")
            yield from self._spans(REQUESTS, MOST_READ_ROWS)

    def _build(self, requests: str) -> None:
        self.con.execute(f"create or replace table {REQUESTS} as from {requests}")
        self.box.build(*self.features.tables, INBOUNDS, given=SHARED, tidy=True)

    def _spans(self, requests: str, most_rows: int) -> list[str]:
        query = f"""select min(flight_date), max(flight_date) from (
                select flight_date, count(*) as own, sum(own) over () as whole,
                    sum(own) over (order by flight_date) - own as before
                from {requests} group by flight_date)
            group by floor(before / whole * ceil(whole / {most_rows})) order by 1"""
        return [f"between '{a}' and '{b}'" for a, b in self.con.execute(query).fetchall()]

    def _request_tests(self) -> None:
        box, con, first, last = self.box, self.con, self.first, self.last
        box.set_as_of(self.run.as_of)
        box.set_days(TASK, clock.days_between(first, last))
        fixed = {f"{horizon} min": (horizon, horizon) for horizon in HORIZONS}
        scoping.ask(con, dict.fromkeys(self.scope.learns_from, 1000), first, fixed)
        box.build(REQUESTS, *LABELS, tidy=True)
        con.execute(f"create table test_requests as from {REQUESTS}")
        for name in LABELS:
            con.execute(f"create table test_{name.split('.')[1]} as from {name}")
        if not scalar(con, f"select count(*) from {REQUESTS} join {LABELS[0]} using (flight_id)"):
            span = "select min(flight_date) || ' to ' || max(flight_date) from facts.fct_departures"
            raise OffblockError(
                f"No departure from {self.scope.code} between {first} and {last} has a known "
                "outcome. The outcomes loaded run from "
                f"{scalar(con, span) or 'nowhere: there are none'}."
            )

    def _request_training(self) -> None:
        start = scoping.first_training_day(self.run.home, self.trained_at)
        self.box.set_as_of(self.trained_at)
        self.box.set_days(TASK, clock.days_between(start, self.first - timedelta(1)))
        sample = scoping.samples(self.con, [self.scope], start, self.trained_at)
        scoping.ask(self.con, sample, start, scoping.TRAINING_HORIZONS)
        self.box.build(REQUESTS, *LABELS, tidy=True)
        self.con.execute(f"create table training_requests as from {REQUESTS}")
