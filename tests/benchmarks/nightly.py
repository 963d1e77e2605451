"""The commands as a user runs them, each in a cold process, on Seattle's flights of 2015.

python -m tests.benchmarks.nightly [commands] [backtest] [demo] [history] [backfill] [airports]

With `--beside PROGRAM`, `commands` runs each command with another installation's `offblock` too, in
a home of its own, and gives the ratio. Machines differ too much to compare separate runs.
`history` repeats 26 weeks of those flights, by whole weeks, to make one year and ten.
`airports` repeats one US week of 2024 for 26 weeks, at one hub and then at four.
"""

import argparse
import os
from datetime import date
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from tests.benchmarks.costs import OFFBLOCK, measure
from tests.benchmarks.us_year import write_flights
from tests.support import REAL_DATA

SEA = REAL_DATA / "sea-2015"


def timed(title, *arguments):
    cost = measure(OFFBLOCK, *arguments)
    print(f"{title}: {cost}", flush=True)
    return cost.seconds


def commands(beside=None):
    root = Path(os.environ["OFFBLOCK_HOME"])
    day = root / "day.parquet"
    duckdb.sql(f"from '{SEA}/flights.csv.gz' where month = 8 and day = 21").write_parquet(str(day))
    for title, arguments in {
        "load flights": ["load", "flights", SEA / "flights.csv.gz"],
        "first run": ["run", "--airport", "SEA", "--as-of", "2015-08-20T09:00:00Z"],
        "board": ["board"],
        "sql": ["sql", "select carrier, avg(probability) from marts.delay_board group by 1"],
        "--help": ["--help"],
        "rescore": ["rescore", "--as-of", "2015-08-20T20:00:00Z"],
        "a later night": ["run", "--as-of", "2015-08-21T09:00:00Z"],
        "load a day": ["load", "flights", day],
        "a later night, with a new file": ["run", "--as-of", "2015-08-22T09:00:00Z"],
        "status": ["status"],
        "audit": ["audit"],
    }.items():
        os.environ["OFFBLOCK_HOME"] = str(root / "this")
        seconds = timed(title, *arguments)
        if beside:
            os.environ["OFFBLOCK_HOME"] = str(root / "other")
            other = measure(beside, *arguments)
            ratio = other.seconds / seconds
            print(f"    the other: {other}; this is {ratio:.2f} times as fast", flush=True)


def backtest():
    measure(OFFBLOCK, "load", "flights", SEA / "flights.csv.gz")
    measure(OFFBLOCK, "load", "weather", SEA / "weather.csv.gz")
    period = ("--from", "2015-07-01", "--to", "2015-08-31")
    cost = measure(OFFBLOCK, "backtest", "delay", "--airport", "SEA", *period)
    print(f"{cost.out}\nbacktest delay: {cost}")


def demo():
    timed("demo", "demo")


def history():
    root, seconds = Path(os.environ["OFFBLOCK_HOME"]), {}
    for years in 1, 10:
        os.environ["OFFBLOCK_HOME"] = str(root / str(years))
        path = root / f"{years}.parquet"
        duckdb.sql(
            f"""select * exclude (year, month, day),
                make_date(year, month, day) - 182 * earlier.range::int as FlightDate
            from '{SEA}/flights.csv.gz', range({2 * years}) as earlier
            where make_date(year, month, day) > date '2015-08-31' - 182"""
        ).write_parquet(str(path))
        measure(OFFBLOCK, "load", "flights", path)
        timed(f"{years}: first run", "run", "--airport", "SEA", "--as-of", "2015-08-20T09:00Z")
        seconds[years] = timed(f"{years}: next night", "run", "--as-of", "2015-08-21T09:00Z")
    print(f"ten years over one: {seconds[10] / seconds[1]:.2f}")


def backfill():
    measure(OFFBLOCK, "load", "flights", SEA / "flights.csv.gz")
    timed("first build", "build", "--airport", "SEA", "--as-of", "2015-08-20")
    timed(
        "a backfill of 90 days",
        "build",
        "--as-of",
        "2015-08-20",
        "--from",
        "2015-05-01",
        "--to",
        "2015-07-29",
    )


def airports():
    root = Path(os.environ["OFFBLOCK_HOME"])
    write_flights(everywhere := root / "all.csv", date(2024, 3, 3), weeks=26)
    for codes in ("BOS",), ("BOS", "DTW", "MSP", "SFO"):
        os.environ["OFFBLOCK_HOME"] = str(root / str(len(codes)))
        touching = f"from '{everywhere}' where ORIGIN in {codes} or DEST in {codes}"
        duckdb.sql(touching).write_parquet(str(path := root / f"{len(codes)}.parquet"))
        measure(OFFBLOCK, "load", "flights", path)
        named = [word for code in codes for word in ("--airport", code)]
        timed(f"{codes}: first run", "run", *named, "--as-of", "2024-08-28T09:00Z")
        timed(f"{codes}: next night", "run", "--as-of", "2024-08-29T09:00Z")


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (commands, backtest, demo, history, backfill, airports)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--beside", type=Path, metavar="PROGRAM")
    given = parser.parse_args()
    parts["commands"] = partial(commands, given.beside)
    os.environ.pop("OFFBLOCK_CACHE", None)
    for name in given.parts or parts:
        with TemporaryDirectory() as folder:
            os.environ["OFFBLOCK_HOME"] = folder
            parts[name]()
