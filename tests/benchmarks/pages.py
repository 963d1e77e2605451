"""Times every page over HTTP. Takes a home that `offblock demo` has filled, and serves a copy of
it whose logs are grown to a year at that size."""

import shutil
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx

from offblock.base.home import Home
from offblock.warehouse.connection import connect, scalar
from offblock.web.app import create
from tests.serving import served

REPEATS = 7
FLIGHT = "origin=JFK&destination=LAX&carrier=DL&date=2027-03-05&time=19:00"
A_YEAR = """
use marts;
insert into delay_board_history by name select delay_board.* replace (
    predicted_at - to_hours(n) as predicted_at, random() as probability)
from delay_board, range(1, 20) as each (n);
insert into delay_predictions by name select delay_board.* replace (
    (hash(flight_id, day) >> 1)::bigint as flight_id, flight_date - day::integer as flight_date)
from range(2, 366, 2) as days (day), delay_board, range(10) order by day desc;
insert into delay_outcomes by name select airport, is_simulated, probability, ladder_probability,
    flight_date - day::integer as flight_date, random() < probability as is_late,
    unnest(['over 12 h', '3 to 12 h', '1 to 3 h', 'under 1 h']) as lead_time
from range(2, 366, 2) as days (day), delay_board order by day desc;
insert into delay_scoreboard by name select airport, is_simulated, flight_date, lead_time,
    count(*) as flights, 0.1 as late_share, 0.1 as mean_probability, 0.1 as brier,
    0.11 as ladder_brier
from delay_outcomes group by all;
insert into load_factor_scores select load_factor_scores.* replace (
    (hash(leg_id, day) >> 1)::bigint as leg_id, departure_date - day::integer as departure_date)
from load_factor_scores, range(1, 366) as days (day);
insert into load_factor_outcomes by name select leg_id, departure_date, probability, is_fallback,
    pickup_probability, should_close, pickup_should_close, is_simulated,
    random() < probability as is_full, false as is_acted_on
from load_factor_scores;
insert into monitor_readings by name select 'delay' as task, 'drift' as monitor, 'JFK' as scope,
    'inputs' as subject, column_name as measure, date '2026-01-01' + day::integer as period_date,
    random() as observed, 0.5 as expected, random() as effect, false as is_alerting,
    false as is_simulated
from availability_audit, range(365) as days (day) where mart = 'delay_features';
"""


def grown(source, home):
    """Returns the addresses to time."""
    home.published.mkdir()
    shutil.copyfile(source.published_file, home.published_file)
    shutil.copytree(source.logs, home.logs)
    with connect(home.published_file) as con:
        con.execute(A_YEAR)
        logged = scalar(con, "select count(*) from delay_predictions")
        flight = scalar(con, "select max(flight_id) from delay_board")
        gone = scalar(con, "select arg_min(flight_id, flight_date) from delay_predictions")
        leg = scalar(con, "select arg_max(leg_id, departure_date) from load_factor_scores")
        scope = scalar(con, "select min(scope) from model_versions where task = 'load_factor'")
    print(f"{logged:,} logged forecasts")
    return [
        *("/", "/?q=lon&sort=risk", f"/flights/{flight}", f"/flights/{gone}"),
        *("/load-factor", f"/load-factor/{leg}", "/load-factor.csv", f"/booking-time?{FLIGHT}"),
        *("/models", f"/models?model={scope}", "/data"),
        "/data/lineage?column=marts.delay_features.route_excess_minutes",
        *("/api/board", "/api/load-factor", f"/api/predict?{FLIGHT}"),
    ]


def main(source):
    with TemporaryDirectory() as folder:
        home = Home(Path(folder))
        addresses = grown(source, home)
        app = create(home)
        with served(app) as base, httpx.Client(base_url=base, trust_env=False) as client:
            while app.state.tracer.graph() is None:
                time.sleep(0.2)
            print("median  slowest  CPU  (ms)")
            for address in addresses:
                cpu, times = time.process_time(), []
                for _ in range(REPEATS):
                    times.append(
                        1000 * client.get(address).raise_for_status().elapsed.total_seconds()
                    )
                cpu = 1000 * (time.process_time() - cpu) / REPEATS
                print(f"{median(times):6.0f} {max(times):8.0f} {cpu:4.0f}  {address[:60]}")


if __name__ == "__main__":
    main(Home(Path(sys.argv[1])))
