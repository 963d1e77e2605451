"""The champion's log loss over the ladder's, at many airports that each train alone.

python -m tests.benchmarks.delay_floor [FIRST_TEST_DAY ...]

The flights are those of the US in April and May 2006, so a first test day of 22 April means three
weeks of history. Each test lasts 16 days. It is what `backtest delay --airport` gives, but the
features are built once for all the airports.
"""

import os
import sys
from dataclasses import replace
from datetime import date, timedelta
from tempfile import TemporaryDirectory

import pandas as pd

from offblock.base import clock
from offblock.base.home import Home
from offblock.ingest import files
from offblock.products.core.forecast_airports import Scope
from offblock.products.delay import backtest, learning, scope
from offblock.products.delay.backtest_rows import BacktestRows
from offblock.warehouse.run import Run
from offblock.warehouse.sandbox import sandbox
from offblock_ml.delay.outcomes import DEPARTURE
from offblock_ml.examples import fit
from offblock_ml.metrics import log_losses
from offblock_ml.selection import choose
from tests.support import REAL_DATA

# From 100 departures a day to 500. Larger airports have more to learn from, and are easier.
CODES = "LAS BOS MDW SEA DCA SAN TPA MIA OAK SJC PDX BNA RDU MCI SMF HNL AUS SAT PIT ABQ".split()  # noqa: SIM905
FIRST_DAYS = ("2006-04-22", "2006-05-16")


def problems(run, first):
    """Each airport's scope, training examples and test rows."""
    network = backtest.prepare(run, "all")
    chosen = tuple(airport for airport in network.learns_from if airport.iata in CODES)
    scope.MOST_NETWORK_ROWS = len(chosen) * scope.MOST_AIRPORT_ROWS
    with sandbox(run) as box:
        source = BacktestRows(run, box, Scope("all", chosen, chosen), first, first + timedelta(15))
        everything, tests = source.training(), pd.concat(source.tests()).dropna(subset="is_late")
    for airport in chosen:
        own = everything.where((everything.features.airport == airport.iata).to_numpy())
        extras = {n: rows[rows.airport == airport.iata] for n, rows in everything.extras.items()}
        yield (
            Scope(airport.iata, (airport,), (airport,)),
            replace(own, extras=extras),
            tests[tests.airport == airport.iata],
        )


def ratios(own, examples, test):
    lineup = learning.lineup(own, [DEPARTURE])
    recipe = choose(lineup, examples).recipe
    champion, ladder = (
        pd.Series(log_losses(test.is_late.to_numpy(bool), fit(make(), examples).chance(test)))
        .groupby(test.horizon_minutes.to_numpy(int))
        .mean()
        for make in (lineup.recipes[recipe], lineup.recipes["ladder"])
    )
    days = examples.extras["flights"].day.nunique()
    size = {"days": days, "flights_a_day": len(examples.extras["flights"]) // days}
    return {"airport": own.code, **size, "champion": recipe, **(champion / ladder).round(4)}


def main(first_days):
    home = Home.locate()
    for path in sorted((REAL_DATA / "us-2006").glob("*.parquet")):
        files.load(home, "flights", path)
    rows = []
    with Run(home, clock.now()).writing("backtest") as run:
        for first in first_days:
            for problem in problems(run, date.fromisoformat(first)):
                rows.append(ratios(*problem))
                print(*rows[-1].values(), flush=True)
    by_days = pd.DataFrame(rows).groupby("days")[[1440, 360, 120, 30]]
    print(by_days.agg(["median", "max"]).round(3))


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.environ["OFFBLOCK_HOME"] = folder
        main(sys.argv[1:] or FIRST_DAYS)
