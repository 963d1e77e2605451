"""CPU seconds of the light commands, the pages and the Python calls, on a home that has had a run.

python -m tests.benchmarks.answering HOME [--features]

`--features` also times `features`, which writes in the home.
"""

import argparse
import os
import time
from tempfile import TemporaryDirectory

from starlette.testclient import TestClient

import offblock
from offblock.api import OffblockError
from offblock.web.app import create
from tests.benchmarks.costs import OFFBLOCK, measure

LATE_SHARES = "select carrier, avg(is_late_departure::integer) from flights group by carrier"
REQUESTS = """select flight_id, scheduled_departure_at - interval 90 minute as cutoff_at
    from flights where is_late_departure is not null and origin in (select airport from delay_board)
    order by scheduled_departure_at desc limit 50"""


def show(name, call, *arguments):
    """Time a second call, so that imports and caches do not count."""
    try:
        call(*arguments)
    except OffblockError as error:
        print(f"     -  {name}: {error}")
        return
    started = time.process_time()
    call(*arguments)
    print(f"{time.process_time() - started:6.2f}  {name}", flush=True)


def commands(airport):
    with TemporaryDirectory() as folder:
        for words in (
            ["--help"],
            ["sql", LATE_SHARES],
            ["board", "--airport", airport],
            ["board", "--airport", "all"],
            ["export", folder, "flights"],
        ):
            cost = measure(OFFBLOCK, *words)
            print(f"{cost.cpu_seconds:6.2f}  offblock {' '.join(words)[:40]}", flush=True)


def pages(home, airport, flight_id):
    client = TestClient(create(home), base_url="http://127.0.0.1")
    for address in (
        *(f"/?airport={airport}", f"/?airport={airport}&q=los&sort=risk", f"/flights/{flight_id}"),
        *(f"/review?airport={airport}", "/airports", "/booking-time", "/models", "/data"),
        *(f"/api/board?airport={airport}", "/api/board", "/api/outlook"),
    ):
        show(address, lambda address: client.get(address).raise_for_status(), address)


def calls(ob, with_features):
    show("sql", ob.sql, LATE_SHARES)
    show("board", ob.board)
    show("training_frame", ob.training_frame, "delay")
    show("champion", ob.champion, "delay")
    if with_features:
        show("features of 50 flights", ob.features, "delay", ob.sql(REQUESTS))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("home")
    parser.add_argument("--features", action="store_true")
    chosen = parser.parse_args()
    os.environ["OFFBLOCK_HOME"] = chosen.home
    ob = offblock.connect()
    board = ob.board()
    airport = board.airport.mode()[0]
    print(f"{len(board):,} departures on the board. The busiest airport is {airport}.")
    commands(airport)
    pages(ob.home, airport, board.flight_id[0])
    calls(ob, chosen.features)


if __name__ == "__main__":
    main()
