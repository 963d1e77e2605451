"""The booking-time task, from a BTS file to `predict`, `fastest`, `bayes` and the backtest."""

import os
import subprocess
import sys
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from offblock.lifecycle.models.serving import champion
from offblock.products.booking_time import learning, scope
from offblock.products.booking_time.task import TASK
from offblock.warehouse.connection import connect
from offblock.warehouse.run import Run
from tests.support import in_work, load_frame, night, utc

EMBARGO = 14
BACKTEST = ("backtest", "booking-time", "--from", "2024-05-01", "--to", "2024-05-31")


def timetable(days=152, seed=0):
    """Three carriers on four routes. Evenings run late, and ZZ's schedule is tight."""
    rng = np.random.default_rng(seed)
    routes = [("JFK", "BOS", 70), ("JFK", "ATL", 140), ("BOS", "JFK", 75), ("ATL", "BOS", 150)]
    rows = []
    for day in pd.date_range("2024-01-01", periods=days):
        weather = rng.exponential(5)
        for number in range(36):
            (origin, destination, minutes), carrier = routes[number % 4], number % 3
            hour, block = 7 + number // 12 * 6, minutes + [10, 5, -5][carrier] + day.day % 5
            left = int(rng.exponential(hour / 2 + weather)) - 4
            rows.append(
                {
                    "FL_DATE": day.date(),
                    "CARRIER": ["AA", "B6", "ZZ"][carrier],
                    "FL_NUM": number + 1,
                    "ORIGIN": origin,
                    "DEST": destination,
                    "CRS_DEP_TIME": hour * 100 + number,
                    "CRS_ELAPSED_TIME": block,
                    "DEP_DELAY": left,
                    "ARR_DELAY": left + minutes + 2 * carrier + int(rng.normal(0, 6)) - block,
                }
            )
    return pd.DataFrame(rows)


FLIGHTS = timetable()


def start(cli, flights):
    cli.home.root.mkdir(exist_ok=True)
    cli.home.settings_file.write_text(f"[booking_time]\nembargo_days = {EMBARGO}")
    load_frame(cli.home, flights)
    return cli


@pytest.fixture(scope="module")
def trained(new_cli):
    cli = start(new_cli(), FLIGHTS)
    load_frame(cli.home, FLIGHTS.assign(CARRIER="SIM", ARR_DELAY=200), is_simulated=True)
    night(cli.home, "2024-07-01")
    return cli


def test_features_pass_the_audit_and_equal_a_slow_twin(trained):
    audit = (
        "select status from check_results where task = 'booking_time' and contract = 'leak_audit'"
    )
    assert trained.value(audit) == "passed"
    query = (
        "from marts.booking_time_features where flight_date = '2024-05-28' and flight_number = '1'"
    )
    (row,) = in_work(trained.home, query)
    # 14 days earlier is Tuesday 14 May, and the last whole week ended with Wednesday 8 May.
    minutes = FLIGHTS.CRS_DEP_TIME // 100 * 60 + FLIGHTS.CRS_DEP_TIME % 100
    minutes += FLIGHTS.CRS_ELAPSED_TIME + FLIGHTS.ARR_DELAY
    local = pd.to_datetime(FLIGHTS.FL_DATE) + pd.to_timedelta(minutes, "min")
    past = FLIGHTS[local.between("2024-03-13 20:00", "2024-05-08 20:00", inclusive="left")]
    route = past[(past.ORIGIN == "JFK") & (past.DEST == "BOS")]
    elapsed = (route.CRS_ELAPSED_TIME + route.ARR_DELAY - route.DEP_DELAY).mean()
    excess = past[past.FL_NUM == 1].DEP_DELAY.clip(upper=45) - past.DEP_DELAY.clip(upper=45).mean()
    assert row["padding_minutes"] == pytest.approx(83 - elapsed, abs=0.006)
    assert row["recent_excess_delay_minutes"] == pytest.approx(excess.sum() / 76, abs=0.006)
    assert row["origin_congestion"] == pytest.approx(np.log(6), abs=1e-4)
    assert (row["holiday"], row["days_from_holiday"]) == ("Memorial Day", 1)
    assert row["known_at"] <= row["cutoff_at"] < utc("2024-05-14T01:00")


def test_simulated_flights_enter_nothing(trained):
    for mart in "booking_time_features", "booking_time_services", "fastest_airlines":
        assert trained.value(f"select max(carrier) filter (carrier = 'SIM') from {mart}") == ""
    rows = trained("bayes", "origin=JFK", "--csv").rows
    assert sum(int(row["rows"]) for row in rows) == len(FLIGHTS)


def test_predict_gives_the_champions_chance_and_the_better_choices(trained):
    asked, *better = trained("predict", "zz", "JFK", "BOS", "2025-03-14", "1932", "--csv").rows
    with connect(trained.home.work_file) as con:
        query = "from marts.booking_time_services where flight_number = '33' and weekday = 5"
        row = con.sql(query).df().assign(month=3, day_of_month=14, holiday=None)
    model = champion(Run(trained.home, utc("2024-07-01")), scope.TASK, scope.SCOPE)
    right = model.probability(row.assign(days_from_holiday=None))[0]
    assert float(asked["probability"]) == pytest.approx(right)
    assert (asked["flight_number"], asked["notes"]) == ("33", "")
    chances = [float(each["probability"]) for each in better]
    assert chances == sorted(chances)
    assert chances[-1] < right
    assert (better[0]["carrier"], better[0]["time"]) == ("AA", "07:00")


@pytest.mark.parametrize(
    ("flight", "note"),
    [
        ("QQ JFK BOS 2025-03-14 07:00", "carrier QQ is unseen"),
        ("AA IST BOS 2025-03-14 07:00", "origin IST is unseen"),
        ("AA ATL JFK 2025-03-14 07:00", "AA from ATL to JFK is unseen"),
        ("AA JFK BOS 2025-03-14 23:00", "near that time"),
        ("AA JFK BOS 2025-10-14 07:00", "October is unseen"),
        ("AA JFK BOS 2024-03-14 07:00", "no forecast"),
    ],
)
def test_predict_answers_and_says_what_it_has_not_seen(trained, flight, note):
    result = trained("predict", *flight.split(), "--csv")
    assert 0.01 < float(result.rows[0]["probability"]) < 0.9
    assert note in result.err


def test_the_answers_import_no_model_library(trained):
    script = """import sys; from offblock.cli import build_app
for words in "predict AA JFK BOS 2025-03-14 07:00", "fastest JFK BOS":
    build_app()(words.split(), standalone_mode=False)
assert not {"pandas", "sklearn", "skops", "scipy"} & set(sys.modules)"""
    environment = os.environ | {"OFFBLOCK_HOME": str(trained.home.root)}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)


def test_fastest_agrees_with_its_mart_and_pools_months(trained):
    printed = trained("fastest", "JFK", "BOS", "--from", "2024-02", "--to", "2024-02", "--csv").rows
    stored = trained.sql(
        """from fastest_airlines where origin = 'JFK' and destination = 'BOS'
        and month_date = '2024-02-01' order by rank"""
    )
    for name in "time_added_minutes", "low_minutes", "high_minutes", "typical_minutes", "flights":
        assert [float(r[name]) for r in printed] == pytest.approx([float(r[name]) for r in stored])
    pooled = trained("fastest", "JFK", "BOS", "--csv").rows
    assert [(r["carrier"], r["flights"]) for r in pooled] == [
        (c, "456") for c in ("AA", "B6", "ZZ")
    ]


def test_the_study_prints_and_draws(trained, tmp_path):
    rows = trained("study", "--csv", "--chart", tmp_path / "study.svg").rows
    stored = trained.sql("from booking_time_splits")
    assert [float(r["auc"]) for r in rows] == pytest.approx([float(r["auc"]) for r in stored])
    assert "ROC curve" in (tmp_path / "study.svg").read_text()
    assert trained("study", "significance", "--csv").rows[0]["feature"] in ("carrier", "local_hour")


def test_a_backtest_is_blind_to_outcomes_inside_the_embargo(trained, cli, tmp_path):
    results = {
        row["model"]: row for row in trained(*BACKTEST, "--csv", "--out", tmp_path / "a").rows
    }
    assert float(results["champion"]["auc"]) > 0.7
    assert {row["flights"] for row in results.values()} == {str(31 * 36)}
    spoiled, changed_from = FLIGHTS.copy(), date(2024, 5, 1) - timedelta(EMBARGO)
    spoiled.loc[changed_from <= spoiled.FL_DATE, ["DEP_DELAY", "ARR_DELAY"]] += 40
    start(cli, spoiled)(*BACKTEST, "--out", tmp_path / "b")
    a, b = (pd.read_parquet(tmp_path / name) for name in "ab")
    is_first_day = a.flight_date == date(2024, 5, 1)
    assert is_first_day.sum() == 3 * 36
    assert a.probability[is_first_day].equals(b.probability[is_first_day])
    # The weights are frozen, but later flights' features do see what has become known.
    assert a[a.model == "logistic"].probability.equals(b[b.model == "logistic"].probability)
    assert not a.probability.equals(b.probability)
    assert not (cli.home.records / "models").exists()
    assert "shorten --embargo-days" in cli(*BACKTEST, "--embargo-days", 200, ok=False).err


def test_it_retrains_when_a_month_closes_and_not_each_night(trained, cli):
    start(cli, FLIGHTS)
    versions = "select max(last_date) from model_versions where task = 'booking_time'"
    for as_of, last in (("05-20", "04-30"), ("05-21", "04-30"), ("06-04", "05-31")):
        said = []
        night(cli.home, f"2024-{as_of}T09:00", say=said.append)
        assert cli.value(versions) == f"2024-{last}"
        if as_of == "05-21":
            assert "booking_time: building booking_time_features" not in said
            assert cli.value("select any_value(version) from booking_time_weights").endswith("0001")
    for mart in "features", "labels", "services":
        query = f"from booking_time_{mart} order by all"
        assert cli.sql(query) == trained.sql(query)


def test_live_flights_neither_move_the_window_nor_thin_it(trained):
    """Flight -1 is in the timetable, and has not arrived. The others were first seen live."""
    chosen = scope.BookingTimeSettings(training_days=100, most_training_rows=3600)
    with connect(trained.home.work_file) as con:
        con.execute(
            """begin;
            create table live as select -2 - range as flight_id,
                date '2024-05-30' + range::integer % 600 as flight_date,
                flight_date::timestamptz as scheduled_departure_at,
                (flight_date + 1)::timestamptz as scheduled_arrival_at, false as is_simulated
            from range(1200);
            insert into marts.flights by name select *, true as is_late_arrival from live;
            insert into facts.fct_schedules by name select *, flight_date as known_at from live;
            insert into facts.fct_schedules by name
            select * replace (-1 as flight_id), flight_date - 365 as known_at from live
            where flight_date = '2024-08-01' limit 1"""
        )
        last = scope.last_training_day(con, utc("2026-02-01"))
        assert (last, scope.training_days(con, chosen, last)[0].one_in) == (date(2024, 5, 31), 1)
        assert scope.arrival_day(con, is_last=False) == date(2024, 1, 1)
        con.execute("delete from facts.fct_schedules where flight_id >= 0")
        assert TASK.skip_reason(Run(trained.home, utc("2026-02-01")), con)
        con.execute("rollback")


def test_a_large_window_is_sampled(trained):
    chosen = scope.BookingTimeSettings(training_days=100, most_training_rows=1000)
    with connect(trained.home.work_file) as con:
        wanted = scope.training_days(con, chosen, date(2024, 5, 31))
        assert len(learning.plain_examples(con, date.min, date.max)) == len(FLIGHTS)
    assert (len(wanted), wanted[0].one_in) == (100, 4)
