"""Records outlive the code that wrote them.

`fixtures/format-1` is the backup of a simulated home after one night, an override and a promotion.
Never write it again: a new record format gets a new fixture beside it. Its models carry a code
version of zeros, which no installation has.
"""

import gzip
import json
import shutil
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

from offblock.base import clock, code_version, store
from offblock.base.errors import OffblockError
from offblock.lifecycle.models import decisions, registry
from offblock.lifecycle.monitors import alerts
from offblock.products.load_factor import overrides
from offblock.records import loads, pulls
from offblock.warehouse import issued
from offblock.warehouse.connection import connect
from offblock.warehouse.published import open_published
from tests.support import night, utc

FIXTURE = Path(__file__).parents[1] / "fixtures" / "format-1"
RECORDS = FIXTURE / "records"
# Still the day of the loose pulls. A later night would pack them.
NOW = "2026-07-14T09:00Z"
LATER = store.FORMAT + 1
REFUSAL = f"has record format {LATER}, and this Offblock reads up to {store.FORMAT}. Upgrade it."


@pytest.fixture(scope="module")
def opened(new_cli):
    home = new_cli().home
    shutil.copytree(FIXTURE, home.root, dirs_exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(clock, "now", lambda: utc(NOW))
        night(home, NOW)
    return home


@pytest.fixture
def restored(home):
    shutil.copytree(FIXTURE, home.root)
    return home


def published(home, query):
    with open_published(home) as con:
        return con.execute(query).fetchall()


def stored(pattern):
    return [json.loads(path.read_text()) for path in sorted(RECORDS.glob(pattern))]


def loaded(name):
    (path,) = RECORDS.glob(f"loads/*/file/{name}")
    return pd.read_csv(path)


def test_a_night_publishes_each_task_that_has_data(opened):
    tasks = published(opened, "select task from builds where status in ('published', 'degraded')")
    assert {task for (task,) in tasks} >= {"core", "delay", "load_factor"}


def test_no_record_changes(opened):
    for path in filter(Path.is_file, FIXTURE.rglob("*")):
        assert (opened.root / path.relative_to(FIXTURE)).read_bytes() == path.read_bytes(), path


def test_every_loaded_row_is_there_unless_retracted(opened):
    assert [load.name for load in loads.history(opened) if load.retracted_at] == ["wrong.csv"]
    flights = published(
        opened, "select carrier, flight_number::integer from flights where source = 'movements'"
    )
    in_file = loaded("movements.csv")
    assert sorted(flights) == sorted(zip(in_file.carrier, in_file.flight_number, strict=True))

    observed = {at for (at,) in published(opened, "select observed_at from weather_observations")}
    assert observed >= set(map(utc, loaded("metars.csv").observed_at))

    # The mart stops at the flights that have reached their decision day.
    curves = loaded("booking_curve.csv").query("date <= '2026-08-04'")
    query = "select departure_date::varchar, flight_no, days_out, bookings from load_factor_curves"
    assert sorted(published(opened, query)) == sorted(curves.itertuples(index=False, name=None))
    flown = loaded("flight_day.csv").passengers.dropna()
    query = "select count(passengers), sum(passengers) from load_factor_labels"
    assert published(opened, query) == [(len(flown), flown.sum())]


def test_every_pull_is_there_whether_packed_or_loose(opened):
    query = "select started_at::date::varchar, count(*), count(distinct source) from source_pulls"
    assert published(opened, f"{query} group by all order by all") == [
        ("2026-07-13", 29, 6),
        ("2026-07-14", 9, 2),
    ]
    for rows, count in (
        ("flights where source in ('ist_board', 'aviationstack')", 87),
        ("weather_observations where observed_date = '2026-07-12'", 6),
        ("aircraft_movements", 2),
    ):
        assert published(opened, f"select count(*) from {rows}") == [(count,)], rows


@pytest.mark.parametrize(
    ("task", "mart", "key", "count"),
    [
        ("delay", "delay_predictions", "flight_id", 26),
        ("load_factor_scores", "load_factor_scores", "leg_id", 2),
    ],
)
def test_every_prediction_is_there_as_issued(opened, task, mart, key, count):
    (path,) = RECORDS.glob(f"predictions/{task}/*/*.parquet")
    columns = [key, "predicted_at", "probability", "model_version"]
    in_file = {tuple(row.values()) for row in pq.read_table(path, columns=columns).to_pylist()}
    query = f"select {', '.join(columns)} from {mart} where issue_id = '{path.stem}'"
    assert set(published(opened, query)) == in_file
    assert len(in_file) == count


@pytest.mark.parametrize(
    ("pattern", "mart", "columns", "count"),
    [
        ("models/*/*/*/version.json", "model_versions", ("version", "recipe", "kind"), 5),
        ("decisions/*/*/*.json", "model_decisions", ("version", "action", "is_held", "reason"), 4),
        ("alerts/*/*.json", "alerts", ("task", "alert_id", "monitor", "message"), 2),
        ("overrides/*.json", "load_factor_overrides", ("leg_id", "action", "note"), 1),
    ],
)
def test_every_entry_is_there(opened, pattern, mart, columns, count):
    entries = {tuple(entry[name] for name in columns) for entry in stored(pattern)}
    assert entries <= set(published(opened, f"select {', '.join(columns)} from {mart}"))
    assert len(entries) == count


def test_what_was_issued_or_overridden_still_finds_its_flight(opened):
    for rows, subjects, key in (
        ("delay_predictions", "flights", "flight_id"),
        ("load_factor_scores", "load_factor_features", "leg_id"),
        ("load_factor_overrides", "load_factor_features", "leg_id"),
    ):
        assert not published(opened, f"from {rows} anti join {subjects} using ({key})"), rows


def test_models_that_other_code_trained_are_retrained(opened):
    for old in stored("models/*/*/*-0001/version.json"):
        champion = registry.champions(opened, old["task"])[old["scope"]]
        assert champion.code_version == code_version.of_estimators() != old["code_version"]
        assert registry.load(opened, champion)
    assert decisions.latest(opened, "load_factor", "D21-90-simulated").is_held


@pytest.mark.parametrize(
    ("pattern", "read"),
    [
        ("loads/000001/load.json", loads.history),
        ("loads/*/retracted.json", loads.history),
        ("models/delay/*/*-0001/version.json", lambda home: registry.versions(home, "delay")),
        ("decisions/delay/*/*.json", decisions.standing),
        ("alerts/core/0000001.json", alerts.history),
        ("overrides/*.json", lambda home: overrides.sync(home, connect())),
    ],
)
def test_an_entry_of_a_later_format_is_refused(restored, pattern, read):
    (path,) = restored.records.glob(pattern)
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": LATER}))
    with pytest.raises(OffblockError) as refused:
        read(restored)
    assert str(refused.value) == f"{path} {REFUSAL}"


def test_a_pull_of_a_later_format_is_refused(restored):
    path = next(pulls.loose_files(pulls.root(restored, is_simulated=True)))
    head, _, rest = gzip.decompress(path.read_bytes()).decode().partition("\n")
    head = json.dumps(json.loads(head) | {"format": LATER})
    path.write_bytes(gzip.compress(f"{head}\n{rest}".encode()))
    with pytest.raises(OffblockError, match=REFUSAL):
        list(pulls.read_file(path))


def test_predictions_of_a_later_format_are_refused(restored):
    (path,) = restored.records.glob("predictions/delay/*/*.parquet")
    pq.write_table(pq.read_table(path).replace_schema_metadata({"format": str(LATER)}), path)
    with connect() as con, pytest.raises(OffblockError, match=REFUSAL):
        con.execute("create table mirrored (issue_id varchar)")
        issued.sync(restored, con, "delay", "mirrored")


def test_a_command_that_meets_a_later_format_says_so(restored, cli):
    (restored.records / "loads/000001/load.json").write_text(json.dumps({"format": LATER}))
    assert REFUSAL in cli("loads", ok=False).err
