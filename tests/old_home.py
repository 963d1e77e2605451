"""Makes `fixtures/home-0.1.0.tar.xz`: a small home of made-up data, as release 0.1.0 left it.

Run it from this checkout, with the Python of an installation of that release (commit 9c47491):

    path/to/0.1.0/.venv/bin/python -m tests.old_home

To stay small, the archive leaves out what any run makes again: dbt's working files, the rendered
reports, and the work file's rows, apart from those that say what it has built.
"""

import os
import shutil
import tarfile
import threading
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import duckdb
import pandas as pd

from offblock.simulators.istanbul.world import World, simulate

ARCHIVE = Path(__file__).parent / "fixtures" / "home-0.1.0.tar.xz"
FIRST_NIGHT = datetime(2026, 7, 13, 0, 0, tzinfo=UTC)
LAST_NIGHT = FIRST_NIGHT + timedelta(1)
LAST_RESCORE = LAST_NIGHT + timedelta(hours=5)
SOURCES = ("ist_board", "adsb", "aviationweather")
LEFT_OUT = ("warehouse/cache", "reports", "warehouse/dbt")
SETTINGS = """
[delay]
training_days = 60

[load_factor]
cost_ratio = 4

[booking_time]
embargo_days = 14
"""


def small_istanbul():
    """A few of the simulated airport's routes, which keeps the archive small."""
    world = simulate(date(2026, 6, 15), date(2026, 7, 17))
    kept = [flight for flight in world.flights if flight.other_airport in ("ESB", "LHR", "FRA")]
    return World(kept, [report for report in world.reports if report.observed_at.day % 30 > 9])


def us_flights():
    """Made-up flights in a layout of BTS, for the booking-time model."""
    rng = Random(0)
    for day in pd.date_range("2026-01-01", "2026-05-31"):
        for number, hour in enumerate(range(6, 22, 2), 1):
            delay = round(rng.expovariate(1 / hour)) - 5
            yield {
                "FL_DATE": day.date(),
                "OP_UNIQUE_CARRIER": ("AA", "UA")[number % 2],
                "OP_CARRIER_FL_NUM": number,
                "ORIGIN": "ORD",
                "DEST": "DEN",
                "CRS_DEP_TIME": hour * 100,
                "CRS_ARR_TIME": hour * 100 + 140,
                "DEP_DELAY": delay,
                "ARR_DELAY": delay + rng.randrange(-10, 10),
            }


def fill(home, files_folder):
    """These imports are the release's. Later code has other names for them."""
    from offblock.sources import files
    from offblock.tasks.load_factor import simulator

    from offblock import cli, clock
    from offblock.simulators.istanbul.server import Server

    def offblock(*arguments):
        try:
            cli.main([str(argument) for argument in arguments])
        except SystemExit as stop:
            assert not stop.code, arguments

    def set_clock(instant):
        clock.now = lambda: instant

    def saved(name, frame):
        frame.to_csv(files_folder / name, index=False)
        return files_folder / name

    def load_bookings(today):
        airline = simulator.simulate(42, date(2026, 4, 1), date(2026, 8, 10)).exported_on(today)
        for name in ("flight_day", "booking_curve"):
            rows = getattr(airline, name).query("flight_no in ('OB110', 'OB150', 'OB160')")
            files.load(home, "bookings", saved(f"{name}.csv", rows), is_simulated=True)

    world = small_istanbul()
    server = Server(world)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    home.root.mkdir()
    home.settings_file.write_text(server.settings(SOURCES) + SETTINGS)

    set_clock(FIRST_NIGHT - timedelta(hours=2))
    past = world.movements().query("scheduled_at < '2026-07-11T21:00Z'")
    files.load(home, "flights", saved("movements.csv", past), is_simulated=True)
    reports = world.metars(FIRST_NIGHT - timedelta(1))
    files.load(home, "weather", saved("metars.csv", reports), is_simulated=True)
    us = pd.DataFrame(us_flights())
    offblock("load", "flights", saved("us.csv", us), saved("wrong.csv", us[:3].assign(DEST="LAX")))
    offblock("loads", "retract", 4)
    load_bookings(FIRST_NIGHT.date())
    offblock("pull")
    set_clock(FIRST_NIGHT)
    offblock("run")
    set_clock(FIRST_NIGHT + timedelta(hours=8))
    offblock("bookings", "override", "2026-08-03", "OB110", "--action", "close", "--note", "Fair")
    offblock("models", "promote", "load_factor-D21-90-simulated-0001")

    set_clock(LAST_NIGHT)
    load_bookings(LAST_NIGHT.date())
    offblock("run")
    set_clock(LAST_RESCORE)
    offblock("pull")
    offblock("rescore")


def shrink(database, kept_schemas):
    """Copy a database without its free blocks, and with the rows of only these schemas."""
    full = database.rename(database.with_suffix(".full"))
    with duckdb.connect() as con:
        con.execute(f"attach '{full}' as source (read_only)")
        con.execute(f"attach '{database}' as {database.stem} (storage_version 'v1.2.0')")
        con.execute(f"copy from database source to {database.stem} (schema)")
        listed = """select schema_name || '.' || table_name from duckdb_tables()
            where database_name = 'source' and schema_name in ?"""
        for (table,) in con.execute(listed, [kept_schemas]).fetchall():
            con.execute(f"insert into {database.stem}.{table} from source.{table}")
    shutil.copymode(full, database)
    full.unlink()


def pack(root):
    shrink(root / "warehouse" / "work.duckdb", ["control"])
    shrink(root / "published" / "offblock.duckdb", ["marts", "meta"])
    with tarfile.open(ARCHIVE, "w:xz", preset=9) as archive:
        archive.add(root, ".", filter=_packed)


def _packed(member):
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return None if member.name.removeprefix("./").startswith(LEFT_OUT) else member


def main():
    from offblock.home import Home

    with TemporaryDirectory() as folder:
        os.environ["OFFBLOCK_HOME"] = f"{folder}/home"
        home = Home.locate()
        fill(home, Path(folder))
        pack(home.root)


if __name__ == "__main__":
    main()
