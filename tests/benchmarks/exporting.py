"""Times the export to a PostgreSQL on loopback: whole, with nothing changed, and after a new day.

python -m tests.benchmarks.exporting    (with OFFBLOCK_HOME set to a home that has had a build)
"""

import tempfile
import time
from pathlib import Path

from offblock.base.home import Home
from offblock.warehouse.connection import connect, literal
from offblock.warehouse.postgres import target
from tests.published import publish
from tests.serving import postgres

SHIFTED = """insert into marts.flights by name
    select * replace (flight_date + {} as flight_date)
    from real.marts.flights where {} order by flight_date"""


def timed(title, home, wanted):
    started, used = time.perf_counter(), time.process_time()
    (sent,) = target.export(home, wanted, lambda message: None)
    seconds, cpu = time.perf_counter() - started, time.process_time() - used
    print(f"{title}: {sent.rows_sent:,} of {sent.rows:,} rows in {seconds:.1f} s ({cpu:.1f} s CPU)")


def add(home, *selection):
    with connect(home.published_file) as con:
        con.execute(f"attach {literal(Home.locate().published_file)} as real (read_only)")
        con.execute(SHIFTED.format(*selection))


def main():
    with postgres() as port, tempfile.TemporaryDirectory() as folder:
        home, url = Home(Path(folder)), f"postgresql://offblock@127.0.0.1:{port}/postgres"
        wanted = target.Target(url, ("flights",))
        publish(home)
        add(home, 0, "true")
        timed("Whole", home, wanted)
        timed("Unchanged", home, wanted)
        add(home, 1, "flight_date = (select max(flight_date) from real.marts.flights)")
        timed("A new day", home, wanted)


if __name__ == "__main__":
    main()
