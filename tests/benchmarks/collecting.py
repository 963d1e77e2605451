"""ADS-B matching and the cost of a poll: `python -m tests.benchmarks.collecting [SEED]`."""

import gzip
import json
import sys
import time
from datetime import date, timedelta
from email.utils import format_datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from offblock.base.home import Home
from offblock.simulators.istanbul.world import simulate
from tests.collecting import matches_against_truth, provider_pages, rig
from tests.support import REAL_DATA, build_facts, in_work, utc

FIRST, DAYS, LIVE_DAYS, LEARNING_DAYS = date(2026, 7, 1), 10, 4, 2


def simulated(home, seed, schedules, adsb, *more):
    days = LIVE_DAYS if adsb == "adsb" else DAYS
    world = simulate(FIRST, FIRST + timedelta(days - 1), seed=seed)
    with rig(home, f"{FIRST - timedelta(1)}T20:00Z", world) as server:
        extra = "every_seconds = 60\n" if adsb == "adsb" else ""
        server.enable(schedules, *more, adsb, extra=extra)
        step = 1 if adsb == "adsb" else 60
        for minute in range(0, (days + 1) * 1440, step):
            is_for_all = minute % 720 == 420 or not minute
            server.poll(*(() if is_for_all else (adsb,)), after=step)
    report(home, world, ", ".join([schedules, adsb, *more]))


def report(home, world, sources):
    build_facts(home)
    table = matches_against_truth(home, world).query("direction == 'departure'")
    day = (table.scheduled_at.dt.tz_convert("Europe/Istanbul").dt.day - FIRST.day).to_numpy()
    print(f"Simulated, {sources}.")
    for title, rows in (("all days", table), ("from day 3", table[day >= LEARNING_DAYS])):
        seen, matched = rows[rows.is_seen], rows[rows.matched_id.notna()]
        by_lateness = seen.groupby("is_late").is_right.mean()
        print(
            f"  {title}: {seen.is_right.mean():.1%} of {len(seen):,} matched (late "
            f"{by_lateness[True]:.1%}, punctual {by_lateness[False]:.1%}), "
            f"precision {matched.is_right.mean():.1%}"
        )
    print("  by day:", *(f"{rate:.0%}" for rate in table.groupby(day).is_right.mean()))
    print(table.groupby("method").is_right.agg(["size", "mean"]).to_string())


def real_july(homes):
    """There is no truth, but a numeric callsign is as good as one. Hiding it tests the rest."""
    seen = pd.read_csv(REAL_DATA / "ist/adsb-flights-2026.csv.gz").query(
        "estDepartureAirport == 'LTFM'"
    )
    matches = _match_real(home := next(homes), seen)
    (counts,) = in_work(
        home,
        """select count(*) as departed, avg(is_late::int) as late_share
        from facts.fct_departures where status = 'departed'""",
    )
    print(
        f"Real, 19 to 21 July 2026: {len(matches)} of {counts['departed']} listed departures "
        f"({len(matches) / counts['departed']:.0%}) get an aircraft, from {len(seen):,} take-offs. "
        f"{counts['late_share']:.1%} are late."
    )
    print(" ", matches.method.value_counts().to_dict())
    blind = _match_real(next(homes), seen.assign(callsign=seen.callsign + "X"))
    pairs = matches.query("method == 'callsign'").merge(blind, on="flight_id", how="left")
    print(
        f"  With {len(pairs)} numeric callsigns hidden, {pairs.aircraft_id_y.count()} are matched, "
        f"{(pairs.aircraft_id_x == pairs.aircraft_id_y).sum()} to the same aircraft."
    )
    known = matches.query("method == 'route_and_time'")
    for title, routes in (
        ("no route table", None),
        ("the table of 18 July", "2026-07-18"),
        ("the table of 1 March", "2026-03-01"),
    ):
        found = _match_real(next(homes), seen.assign(estArrivalAirport=None), routes)
        pairs = known.merge(found, on="flight_id")
        print(
            f"  With far airports hidden and {title}, {len(found)} get an aircraft. Of the "
            f"{len(known)} that were matched by route, {len(pairs)} are again, "
            f"{(pairs.aircraft_id_x == pairs.aircraft_id_y).sum()} to the same aircraft."
        )


def _match_real(home, seen, routes=None):
    listed = json.loads(
        gzip.decompress((REAL_DATA / "ist/aviationstack-2026.json.gz").read_bytes())
    )

    def fault(path, query):
        if path.endswith("/departure"):
            rows = seen[seen.firstSeen.between(int(query["begin"]), int(query["end"]))]
            return 200, rows.to_json(orient="records")
        return provider_pages(listed)(path, query)

    with rig(home, "2026-07-18T12:00Z") as server:
        if routes:
            table = (REAL_DATA / f"ist/routes-{routes}.csv").read_bytes()
            made = ("Last-Modified", format_datetime(utc(routes)))
            server.enable("callsign_routes")
            server.fault = lambda path, query: (200, table, made)
            server.poll()
        server.now = utc("2026-07-22T12:00Z")
        server.enable("aviationstack", "opensky")
        server.fault = fault
        server.poll()
    build_facts(home)
    return pd.DataFrame(in_work(home, "from facts.fct_flight_aircraft"))


def poll_cost(home):
    with rig(home, f"{FIRST}T12:00Z", simulate(FIRST, FIRST)) as server:
        server.enable("ist_board", "adsb", "aviationweather")
        server.poll()
        for name in ("ist_board", "adsb", "aviationweather"):
            start = time.thread_time()
            server.poll(name, after=10)
            print(f"A poll of {name}: {time.thread_time() - start:.3f} s of CPU")


if __name__ == "__main__":
    seed = int(sys.argv[1]) if len(sys.argv) > 1 else 1
    with TemporaryDirectory() as folder:
        homes = (Home(Path(folder) / str(number)) for number in range(20))
        poll_cost(next(homes))
        if (REAL_DATA / "ist").exists():
            real_july(homes)
        for sources in (
            ("ist_board", "opensky"),
            ("aviationstack", "opensky"),
            ("ist_board", "adsb"),
            ("ist_board", "adsb", "callsign_routes"),
        ):
            simulated(next(homes), seed, *sources)
