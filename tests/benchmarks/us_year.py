"""A year of US flights, beside the pandas and scikit-learn notebook that a user would write.

python -m tests.benchmarks.us_year [--weeks 43]   # 5.6 million flights
python -m tests.benchmarks.us_year --years 10     # load and build only, a file a year

The flights are one real week, repeated, so they say nothing about accuracy. Each step runs in a
process of its own, and its memory is that process's peak.
"""

import argparse
import json
import os
import sys
import time
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.costs import OFFBLOCK, measure

FIRST_DAY = date(2014, 1, 5)


def apart(function, *arguments):
    """Call a function of this module in a new process. Returns its cost and its result."""
    call = f"b.{function.__name__}(*{list(map(str, arguments))})"
    script = f"import json, tests.benchmarks.us_year as b; print(json.dumps({call}))"
    cost = measure(sys.executable, "-c", script)
    return cost, json.loads(cost.out.splitlines()[-1])


def write_flights(path, first_day, weeks):
    import duckdb

    from tests.support import REAL_DATA

    return duckdb.execute(
        f"""copy (
            select week.* replace (date '{first_day}' + 7 * k::int + day(FL_DATE::date)::int - 1
                as FL_DATE)
            from range({weeks}) as repeats (k), read_csv(?, all_varchar = true) as week
            where week.FL_DATE < '2024-09-08' order by 1
        ) to '{path}'""",
        [str(REAL_DATA / "us-week-2024/flights.csv.gz")],
    ).fetchall()[0][0]


def notebook(path):
    import pandas as pd
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import log_loss
    from sklearn.preprocessing import OneHotEncoder

    started = time.perf_counter()
    flights = pd.read_csv(path)
    read, cpu = time.perf_counter(), time.process_time()
    flights = flights.dropna(subset="ARR_DELAY_NEW")
    dates = pd.to_datetime(flights.FL_DATE).dt
    columns = flights[["OP_UNIQUE_CARRIER", "ORIGIN", "DEST"]].assign(
        month=dates.month, day=dates.day, weekday=dates.weekday, hour=flights.CRS_DEP_TIME // 100
    )
    X, y = OneHotEncoder().fit_transform(columns), flights.ARR_DELAY_NEW >= 15
    model = LogisticRegression().fit(X, y)
    fit = {"seconds": time.perf_counter() - read, "cpu": time.process_time() - cpu}
    return fit | {"read": read - started, "loss": log_loss(y, model.predict_proba(X))}


def from_the_mart():
    from offblock.base.home import Home
    from offblock.products.booking_time.learning import plain_examples
    from offblock.warehouse.published import open_published
    from offblock_ml.booking_time.recipes import logistic
    from offblock_ml.examples import fit
    from offblock_ml.metrics import log_losses

    started, cpu = time.perf_counter(), time.process_time()
    with open_published(Home.locate()) as con:
        examples = plain_examples(con, date.min, date.max)
    model = fit(logistic(), examples)
    spent = {"seconds": time.perf_counter() - started, "cpu": time.process_time() - cpu}
    return spent | {"loss": log_losses(examples.labels, model.chance(examples.features)).mean()}


def one_year(folder, weeks):
    _, rows = apart(write_flights, path := folder / "flights.csv", FIRST_DAY, weeks)
    peer, theirs = apart(notebook, path)
    load = measure(OFFBLOCK, "load", "flights", path)
    print(f"{rows:,} flights\nload: {load}. read_csv: {theirs['read']:.1f} s", flush=True)
    build = measure(OFFBLOCK, "build")
    print(f"build: {build}\nfile to marts: {load.seconds + build.seconds:.1f} s")
    cost, ours = apart(from_the_mart)
    for name, spent, fitted in ("notebook", peer, theirs), ("from the mart", cost, ours):
        print(
            f"fit, {name}: {fitted['seconds']:.1f} s (CPU {fitted['cpu']:.1f} s), "
            f"{spent.gigabytes:.2f} GB, log loss {fitted['loss']:.5f}"
        )
    print(f"first run after the build: {measure(OFFBLOCK, 'run')}")
    for words in (
        "fastest ORD LAX",
        "fastest ORD LAX --min-minutes 230",
        "predict AA ORD LAX 2030-07-12 17:30",
    ):
        print(f"{words}: {measure(OFFBLOCK, *words.split())}")


def many_years(folder, weeks, years):
    rows, seconds, peak = 0, 0, 0
    for year in range(years):
        first_day = FIRST_DAY + timedelta(weeks=52 * year)
        rows += apart(write_flights, path := folder / "flights.csv", first_day, weeks)[1]
        load = measure(OFFBLOCK, "load", "flights", path)
        seconds, peak = seconds + load.seconds, max(peak, load.gigabytes)
    print(f"{rows:,} flights\nload: {seconds:.0f} s, {peak:.2f} GB", flush=True)
    build = measure(OFFBLOCK, "build")
    print(f"build: {build}, {build.seconds / years:.1f} s a year")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weeks", type=int, default=43)
    parser.add_argument("--years", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="Work in this new folder, and leave it there.")
    chosen = parser.parse_args()
    with TemporaryDirectory() as scratch:
        (folder := chosen.keep or Path(scratch)).mkdir(exist_ok=True)
        os.environ["OFFBLOCK_HOME"] = str(folder / "home")
        if chosen.years == 1:
            one_year(folder, chosen.weeks)
        else:
            many_years(folder, chosen.weeks, chosen.years)


if __name__ == "__main__":
    main()
