"""`offblock.connect()`, on one home that has had a night of all three tasks."""

import re
import subprocess
import sys
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import offblock
from offblock.api import OffblockError
from offblock.records import lock
from offblock.simulators import airline as simulator
from offblock.warehouse import declarations
from offblock.warehouse.sandbox import Sandbox
from tests import published
from tests.orchestration.test_booking_time import timetable
from tests.support import load_frame, night

TASKS = ("delay", "load_factor", "booking_time")
SETTINGS = 'airports = ["JFK"]\n[delay]\ntraining_days = 10\n[booking_time]\nembargo_days = 14\n'


@pytest.fixture(scope="module")
def ob(new_cli):
    home = new_cli().home
    load_frame(home, timetable(days=34))
    simulator.recent(date(2024, 2, 1), 30).load_into(home)
    home.settings_file.write_text(SETTINGS)
    night(home, "2024-02-01T09:00Z")
    return offblock.connect(home.root)


@pytest.fixture
def made_up(home):
    published.publish(home, **published.everything())
    return offblock.connect(home.root)


def test_the_manuals_examples_run_as_written(ob, monkeypatch):
    monkeypatch.setenv("OFFBLOCK_HOME", str(ob.home.root))
    page, names = (Path(__file__).parents[2] / "docs/python.md").read_text(), {}
    for block in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(block, names)
    assert set(names["late"].carrier) == {"AA", "B6", "ZZ"}
    assert set(names["ours"].carrier) == {"AA"}
    assert names["scores"].leg_id.is_unique and len(names["scores"])
    assert 0 < names["auc"] < 1
    assert names["minutes"].name == "delay_minutes"
    assert len(names["chances"]) == 50 and names["chances"].between(0, 1).all()


def test_connecting_imports_no_heavy_library(tmp_path):
    code = f"import sys, offblock; offblock.connect({str(tmp_path)!r}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert b"offblock.api" in loaded.split()
    assert not {b"pandas", b"duckdb", b"sklearn", b"dbt", b"dagster"} & set(loaded.split())


@pytest.mark.parametrize("task", TASKS)
def test_a_training_frame_has_the_champions_inputs_and_no_outcome(ob, task):
    X, y = ob.training_frame(task)
    labels = declarations.mart(f"{task}_labels")
    assert list(X.columns) == ob.champion(task).version.features
    assert not {*labels.named("label"), *labels.named("outcome")} & set(X.columns)
    assert X.index.equals(y.index) and X.index.is_unique
    assert X.index.get_level_values(-1).is_monotonic_increasing
    subject = X.index.names[0]
    known = ob.sql(f"from {labels.qualified}").set_index(subject)[y.name]
    assert list(y) == list(known[y.index.get_level_values(subject)])
    assert y.dtype == bool and 0 < y.mean() < 1


@pytest.mark.parametrize("task", TASKS)
def test_features_at_the_training_cutoffs_are_the_training_rows(ob, task):
    rows = ob.training_frame(task)[0].sample(40, random_state=0)
    pd.testing.assert_frame_equal(ob.features(task, rows, audits=1), rows, check_dtype=False)


def test_the_champion_repeats_the_board(ob):
    board = ob.board("jfk")
    inputs = ob.features("delay", board.assign(cutoff_at=board.predicted_at))
    assert np.allclose(ob.champion("delay", "jfk").probability(inputs), board.probability)
    with pytest.raises(OffblockError, match="lacks 1 of the inputs"):
        ob.champion("delay").probability(inputs.iloc[:, 1:])


def test_a_flight_that_has_left_is_left_out_with_a_warning(ob):
    (flight_id,) = ob.sql(
        "select min(flight_id) from flights where flight_date = '2024-01-20' and origin = 'BOS'"
    ).iloc[0]
    cutoffs = ["2024-01-22T00:00Z", "2024-01-20T03:00+03:00", "2024-01-20T00:00Z"]
    requests = pd.DataFrame({"flight_id": flight_id, "cutoff_at": cutoffs})
    with pytest.warns(UserWarning, match="1 of 2 requests are left out"):
        found = ob.features("delay", requests, audits=0)
    assert [key[:2] for key in found.index] == [(flight_id, pd.Timestamp("2024-01-20T00:00Z"))]


def test_features_that_see_past_their_cutoff_are_refused(ob, monkeypatch):
    def leaky(box, *targets, **options):
        build(box, *targets, **options)
        seen = "(select count(*) from facts.fct_departures)"
        box.con.execute(f"update marts.booking_time_features set local_hour = {seen}")

    rows, build = ob.training_frame("booking_time")[0].iloc[[0, -1]], Sandbox.build
    monkeypatch.setattr(Sandbox, "build", leaky)
    with pytest.raises(OffblockError, match=r"failed the leak audit.*column local_hour differs"):
        ob.features("booking_time", rows)


@pytest.mark.parametrize(
    ("flight_id", "cutoff_at", "words"),
    [
        (1, "2024-01-20T00:00Z", "not loaded, such as 1"),
        (1, "2024-01-20 09:00", "needs a time zone"),
        (1, pd.Timestamp("2024-01-20 09:00"), "needs a time zone"),
        (1, "soon", "no time"),
        (1, None, "no cutoff_at"),
        (1, "2199-01-01T00:00Z", "has not come yet"),
        (1.0, "2024-01-20T00:00Z", "whole numbers"),
    ],
)
def test_a_bad_request_is_named(ob, flight_id, cutoff_at, words):
    with pytest.raises(OffblockError, match=words):
        ob.features("delay", pd.DataFrame([{"flight_id": flight_id, "cutoff_at": cutoff_at}]))


def test_a_wrong_name_lists_the_right_ones(ob, tmp_path):
    for call, words in (
        (lambda: offblock.connect(tmp_path / "typo"), "There is no home"),
        (lambda: ob.training_frame("delays"), "booking_time, delay, load_factor"),
        (lambda: ob.training_frame("delay", label="late"), "Choose from: is_late"),
        (lambda: ob.training_frame("delay", where="is_late"), "is_late"),
        (lambda: ob.training_frame("delay", simulated=True), "No published row"),
        (lambda: ob.champion("delay", "SEA"), "scope: JFK"),
        (lambda: ob.board("SEA"), "SEA has no board"),
    ):
        with pytest.raises(OffblockError, match=words):
            call()


def test_only_features_wait_for_a_writer(ob):
    with lock.writer(ob.home, "a night"):
        X, _ = ob.training_frame("delay")
        assert len(ob.champion("delay").probability(X)) == len(X)
        with pytest.raises(OffblockError, match="held by a night"):
            ob.features("delay", X.head(1), wait_seconds=0)


def test_ids_stay_exact_and_a_leg_has_its_standing_score(made_up):
    ids = made_up.sql("select flight_id from delay_board union all select null").flight_id
    assert published.BIG_ID in ids.dropna().tolist()
    assert made_up.load_factor_scores().set_index("leg_id").probability[1] == 0.7


def test_the_board_of_all_airports_is_not_albenga_s(made_up):
    assert set(made_up.board("all").airport) == {"IST", "SEA"}


def test_sql_writes_no_file(made_up, tmp_path):
    with pytest.raises(OffblockError, match="read-only"):
        made_up.sql(f"copy marts.builds to '{tmp_path / 'out.csv'}'")
    assert not (tmp_path / "out.csv").exists()


def test_a_block_keeps_its_version_and_a_plain_call_sees_the_newest(made_up, home):
    with made_up:
        before = len(made_up.board())
        published.publish(home)
        assert len(made_up.board()) == before > 0
    assert made_up.board().empty
