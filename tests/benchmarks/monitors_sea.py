"""Lists the alerts at Seattle from March to August 2015, beside what the data shows on those days.

By default it replays all 184 nights. With `--one-pass` it builds the features once, fits the
blend before each month, and hands its forecasts from 200 minutes out or more to the same
monitors. That leaves out the recalibration and the freshness monitor, and takes a few minutes.
"""

import sys
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from offblock.base.home import Home
from offblock.ingest import files
from offblock.lifecycle.monitors import signals
from offblock.products.core.forecast_airports import Airport, Scope
from offblock.products.delay import learning, scope
from offblock.products.delay.monitors.forecasts import JUDGED
from offblock.products.task import all_tasks
from offblock.warehouse import tables
from offblock.warehouse.connection import connect
from offblock.warehouse.project import CORE
from offblock.warehouse.run import Run
from offblock_ml.examples import fit, probability
from tests.benchmarks.replaying import replayed
from tests.support import REAL_DATA, night, utc

LOADS = [("flights", "sea-2015/flights.csv.gz"), ("weather", "sea-2015/weather.csv.gz")]
FIRST, LAST = date(2015, 3, 1), date(2015, 8, 31)
SEA = Scope("SEA", *[(Airport("SEA", is_simulated=False),)] * 2)


def forecast_by_month(con, features):
    rows = learning.rows(con, features, learning.settled(features, SEA.serves, "not is_cancelled"))
    known, recipes = learning.examples(con, features, SEA), learning.lineup(SEA).recipes
    for start in pd.date_range(FIRST, LAST, freq="MS"):
        age = np.datetime64(start.date()) - known.days
        train = known.where((age > np.timedelta64(1, "D")) & (age <= np.timedelta64(180, "D")))
        month = rows[(rows.flight_date.dt.month == start.month) & (rows.horizon_minutes >= 200)]
        chances = {
            column: probability(fit(recipes[name](), train), learning.inputs(features, month))
            for column, name in (("probability", "blend"), ("ladder_probability", "ladder"))
        }
        columns = ["flight_id", "airport", "flight_date", "is_late", "is_simulated"]
        yield month[columns].assign(lead_time=month.horizon_minutes.astype(str), **chances)


def one_pass(home):
    """A reading depends on no later day, so one look at the end shows every night's verdict."""
    signals.HISTORY_DAYS, is_new = 365, not home.work_file.exists()
    for kind, name in LOADS:
        files.load(home, kind, REAL_DATA / name)
    home.settings_file.write_text("[delay]\ntraining_days = 365\n")
    run = Run(home, utc("2015-09-01T10:00Z"), ("SEA",))
    if is_new:
        night(home, run.as_of.isoformat(), "SEA", job="build", select=[CORE, scope.TASK])
        with run.connect() as con:
            forecasts = pd.concat(forecast_by_month(con, scope.features(run)))
            tables.append(con, JUDGED, forecasts)
    with run.connect() as con:
        watches = [watch for name in (CORE, scope.TASK) for watch in all_tasks()[name].watches]
        found = [signal for watch in watches for signal in watch.signals(run, con)]
    for signal in (each for each in found if each.readings and each.topic.monitor != "freshness"):
        readings = pd.concat(signal.readings, names=["measure", "day"]).reset_index()
        is_on = readings.groupby("day").is_alerting.any()
        for day in is_on.index[is_on & ~is_on.shift(fill_value=False)]:
            if FIRST <= day.date() <= LAST:
                own = readings[(readings.day == day) & readings.is_alerting]
                print(f"{day + pd.Timedelta(days=1):%Y-%m-%d} {signal.topic.monitor}", end=": ")
                print(signal.topic.subject, f"({(is_on[day:].cummin()).sum()} days)")
                for r in own.itertuples():
                    since = f"since {r.since_date:%m-%d}"
                    print(f"    {r.measure} {r.observed:.3g} against {r.expected:.3g}, {since}")


def main(folder):
    home = Home(Path(folder))
    if "--one-pass" in sys.argv:
        one_pass(home)
    else:
        replayed(home, "SEA", LOADS, FIRST, LAST)
    print("The weeks were:")
    with connect(home.work_file) as con:
        con.sql(
            """select date_trunc('week', flight_date)::date as week, count(*) as departures,
                round(avg(is_late_departure::int), 3) as late_share,
                count_if(status = 'cancelled') as cancelled,
                count(distinct (carrier, destination)) as routes
            from marts.flights where origin = 'SEA' group by all order by all"""
        ).show(max_rows=60)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(next((word for word in sys.argv[1:] if word != "--one-pass"), scratch))
