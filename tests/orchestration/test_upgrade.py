"""A home that release 0.1.0 left opens whole, and runs on. `tests/old_home.py` made it."""

import re
import tarfile
from datetime import timedelta
from types import SimpleNamespace

import dagster as dg
import pytest
from starlette.testclient import TestClient

from offblock.defs import instance
from offblock.defs.launch import build_definitions
from offblock.warehouse.connection import literal
from offblock.warehouse.published import open_published
from offblock.web.app import VIEWS, create
from tests import old_home
from tests.collecting import rig

NEXT_NIGHT = old_home.LAST_NIGHT + timedelta(1)
BOOKING = "carrier=AA&origin=ORD&destination=DEN&date=2026-08-03&time=08:00"
# Their columns are the models' inputs, which the manual does not promise.
FEATURE_MARTS = ("delay_features", "delay_inbounds", "load_factor_features")


def unpacked(cli):
    with tarfile.open(old_home.ARCHIVE) as archive:
        archive.extractall(cli.home.root, filter="data")
    return cli


@pytest.fixture(scope="module")
def untouched(new_cli):
    return unpacked(new_cli())


@pytest.fixture(scope="module")
def upgraded(new_cli):
    """The home after the collector has started again, and its next night and rescore have run."""
    cli = unpacked(new_cli())
    settings = cli.home.settings_file
    with rig(cli.home, NEXT_NIGHT.isoformat(), old_home.small_istanbul()) as server:
        settings.write_text(re.sub(r"http://127.0.0.1:\d+", server.url, settings.read_text()))
        # The home has no newer export of bookings, so today's scores are by the fallback.
        night = cli("run", ok=False)
        server.poll(after=30)
        yield SimpleNamespace(cli=cli, night=night, rescore=cli("rescore"))


@pytest.fixture(params=["before the first night", "after it"])
def either(request, untouched):
    return request.getfixturevalue("upgraded").cli if request.param == "after it" else untouched


@pytest.fixture
def both(untouched, upgraded):
    """A connection on which the schema `old.marts` is what the release published."""
    with open_published(upgraded.cli.home) as con:
        con.execute(f"attach {literal(untouched.home.published_file)} as old (read_only)")
        yield con


def test_the_collector_runs_a_night_at_once_since_the_old_models_cannot_rescore(cli):
    home = unpacked(cli).home
    with (
        rig(home, old_home.LAST_RESCORE.isoformat()),
        dg.DagsterInstance.from_config(str(instance.prepare(home))) as dagster,
    ):
        definitions = build_definitions(home)
        context = dg.build_sensor_context(dagster, definitions=definitions)
        assert definitions.resolve_sensor_def("catch_up").evaluate_tick(context).run_requests


def test_the_night_publishes_every_task_and_the_board_is_rescored(upgraded):
    assert upgraded.night.code == 3, upgraded.night.out + upgraded.night.err
    builds = upgraded.cli.sql("select task, status from builds")
    assert {row["task"]: row["status"] for row in builds} == {
        "core": "published",
        "booking_time": "published",
        "delay": "published",
        "load_factor": "degraded",
    }
    board = upgraded.cli("board", "--csv").rows
    assert {row["predicted_at"][:16] for row in board} == {"2026-07-15T00:30"}


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("board", "IST-LHR"),
        ("bookings scores --date 2026-08-04", "OB150"),
        ("bookings overrides", "Fair"),
        ("loads", "wrong.csv"),
        ("models --all", "delay-IST-simulated-0001"),
        ("models history", "Chosen by a user."),
        ("models show delay-IST-simulated-0001", '"recipe": "ladder"'),
        ("predict AA ORD DEN 2026-08-03 08:00", "asked"),
        ("fastest ORD DEN", "UA"),
        ("verify", "are sound"),
    ],
)
def test_commands_answer(either, command, shown):
    assert shown in either(*command.split()).out


def test_every_page_answers(either):
    pages = TestClient(create(either.home, lambda: NEXT_NIGHT), base_url="http://127.0.0.1")
    flight = either.value("select min(flight_id) from delay_board")
    leg = either.value("select min(leg_id) from load_factor_scores")
    for path in VIEWS.keys() - {"/data/lineage"}:
        address = path.format(key=flight if path.startswith("/flights") else leg)
        is_booking = path in ("/api/predict", "/booking-time")
        reply = pages.get(f"{address}?{BOOKING * is_booking}")
        assert reply.status_code == 200, (path, reply.text)
    assert len(pages.get("/api/load-factor?date=2026-08-04").json()["scores"]) == 3


def test_no_record_changes(untouched, upgraded):
    """But for the loose pulls of a finished day, which a night packs into one file."""
    records = untouched.home.records
    kept = [p for p in records.rglob("*") if p.is_file() and p.suffix != ".gz"]
    assert len(kept) > 50
    for path in kept:
        same = upgraded.cli.home.records / path.relative_to(records)
        assert same.read_bytes() == path.read_bytes(), path


def test_every_mart_keeps_its_columns_and_their_types(both):
    columns = """select table_name, column_name, data_type from duckdb_columns()
        where database_name = '{}' and schema_name = 'marts' and table_name not in $1"""
    query = f"{columns.format('old')} except {columns.format('offblock')}"
    assert both.execute(query, [FEATURE_MARTS]).fetchall() == []


@pytest.mark.parametrize(
    ("mart", "columns"),
    [
        ("flights", "flight_id, carrier, flight_number, origin, scheduled_departure_at"),
        ("delay_labels", "flight_id, is_late, delay_minutes"),
        ("weather_observations", "*"),
        ("source_pulls", "*"),
        ("delay_predictions", "*"),
        ("load_factor_scores", "*"),
        ("load_factor_labels", "leg_id, passengers, load_factor, is_full"),
        ("load_factor_overrides", "*"),
        ("model_decisions", "*"),
        ("model_versions", "version, recipe, trained_at, training_rows"),
        ("alerts", "task, alert_id, monitor, raised_at, message"),
        ("fastest_airlines", "*"),
    ],
)
def test_every_published_row_is_still_there(both, mart, columns):
    old = both.sql(f"select {columns} from old.marts.{mart}")
    assert len(old)
    names = ", ".join(old.columns)
    query = f"select {names} from old.marts.{mart} except select {names} from offblock.marts.{mart}"
    assert both.execute(query).fetchall() == []


def test_the_last_rescore_is_published_and_old_forecasts_meet_their_outcomes(upgraded):
    value = upgraded.cli.value
    assert value("select count(*) from delay_predictions where issue_id ^@ '20260714T05'") == "14"
    assert int(value("select count(*) from delay_outcomes where flight_date = '2026-07-14'")) > 30


def test_a_held_model_is_retrained_and_stays_held(upgraded):
    last = upgraded.cli.sql(
        "from model_decisions where scope = 'D21-90-simulated' order by decision_id desc limit 1"
    )
    assert (last[0]["version"][-4:], last[0]["is_held"]) == ("0002", "true")


def test_the_settings_still_count(upgraded):
    assert upgraded.cli.value("select distinct cost_ratio from load_factor_scores") == "4.0"


def test_dagster_keeps_the_old_runs_and_what_they_made(upgraded):
    with dg.DagsterInstance.from_config(str(upgraded.cli.home.dagster)) as dagster:
        nights = dagster.get_runs(dg.RunsFilter(job_name="nightly"))
        made = dagster.fetch_materializations(dg.AssetKey(["marts", "flights"]), 10).records
        assert len(nights) == 3
        assert {record.run_id for record in made} == {run.run_id for run in nights}
        assert all(dagster.all_logs(run.run_id) for run in nights)


def test_an_old_model_says_why_its_forecasts_cannot_be_reproduced(untouched):
    refused = untouched("models", "reproduce", "20260714T050000Z-001", ok=False)
    assert "use a copy of this home with Offblock 0.1.0" in refused.err
