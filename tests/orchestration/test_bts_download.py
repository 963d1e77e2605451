"""The monthly download, against a server on loopback."""

from datetime import UTC, date, datetime
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import dagster as dg
import pytest

from offblock.base import clock
from offblock.defs import bts as definitions
from offblock.ingest import bts
from offblock.products.booking_time.task import TASK
from offblock.records import loads
from offblock.warehouse.run import Run
from offblock.workflows.health import bts as health
from tests.serving import running
from tests.support import zipped

NOW = datetime(2026, 11, 20, tzinfo=UTC)


def month_zip(day, delay=5):
    text = (
        '"FlightDate","Reporting_Airline","Origin","OriginCityName","Dest","CRSDepTime",'
        f'"DepDelay",\n{day},"ZZ","LAX","Los Angeles, CA","JFK","2350",{delay}.00,\n'
    )
    return zipped({"readme.html": "<html>", "On_Time_(1987_present).csv": text})


@pytest.fixture
def site(tmp_path, home, monkeypatch):
    """`site(month, body)` publishes a month, and `site.asked` lists the requests."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    def publish(month, body):
        (folder / f"{bts.FILE_STEM}_{month}.zip").write_bytes(body)

    (folder := tmp_path / "site").mkdir()
    monkeypatch.setattr(clock, "now", lambda: NOW)
    with running(
        ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder))
    ) as server:
        home.root.mkdir()
        home.settings_file.write_text(
            f'[bts]\nenabled = true\nmonths = 4\nurl = "http://127.0.0.1:{server.server_port}"'
        )
        publish.asked = asked
        yield publish


def test_it_is_off_until_enabled(cli, site):
    settings = cli.home.settings_file
    settings.write_text(settings.read_text().replace("enabled = true\n", ""))
    assert "enabled = true" in cli("download", "2026-07", ok=False).err
    TASK.collect(Run(cli.home, NOW))
    assert not site.asked


def test_doctor_tries_a_month_that_must_be_out(cli, site):
    assert "answered 404" in cli("doctor", "--csv", ok=False).out
    site("2026_6", month_zip("2026-06-14"))
    assert [(row["source"], row["state"]) for row in cli("doctor", "--csv").rows] == [("bts", "ok")]
    assert not loads.history(cli.home)


def test_a_month_loads_once_and_again_when_reissued(cli, site):
    site("2026_7", month_zip("2026-07-14"))
    assert "2026-07: loaded. 1 rows" in cli("download", "2026-07").out
    assert "unchanged" in cli("download", "2026-07").out
    site("2026_7", month_zip("2026-07-14", delay=50))
    assert "(load 2)" in cli("download", "2026-07").out


@pytest.mark.parametrize(
    ("month", "body", "status", "is_fault"),
    [
        (date(1987, 1, 1), None, "before the series", False),
        (date(1995, 6, 1), None, "not offered as a zip", False),
        (date(2026, 12, 1), None, "not published yet", False),
        (date(2026, 9, 1), None, "not published yet", False),
        (date(2026, 9, 1), b"<html>", "not a zip", False),
        (date(2020, 9, 1), b"<html>", "not a zip", True),
        (date(2020, 9, 1), month_zip("2020-09-01")[:-40], "not a zip", True),
        (date(2020, 9, 1), None, "failed", True),
        (date(2026, 9, 1), month_zip("no date"), "failed", True),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_absent_month_is_never_stored(home, site, month, body, status, is_fault):
    if body:
        site(f"{month.year}_{month.month}", body)
    found = bts.download(home, month)
    assert (found.status, found.is_fault) == (status, is_fault)
    assert not loads.history(home)


def test_the_schedule_asks_for_missing_months_and_the_asset_skips_an_unpublished_one(home, site):
    site("2026_7", month_zip("2026-07-14"))
    defs = definitions.build(home)
    job = defs.resolve_job_def("download_bts")
    for key, materialised in (("2026-07-01", 1), ("2026-09-01", 0)):
        result = job.execute_in_process(partition_key=key)
        assert len(result.get_asset_materialization_events()) == materialised
    context = dg.build_schedule_context(
        scheduled_execution_time=NOW, repository_def=defs.get_repository_def()
    )
    tick = defs.resolve_schedule_def("daily_bts").evaluate_tick(context)
    assert [r.partition_key for r in tick.run_requests] == [
        "2026-06-01",
        "2026-08-01",
        "2026-09-01",
    ]


def test_the_nightly_job_catches_up_but_respects_a_retraction(home, site):
    assert health.lines(home, None)[0].is_problem
    for month in 6, 7:
        site(f"2026_{month}", month_zip(f"2026-0{month}-14"))
    TASK.collect(Run(home, NOW, is_as_of_given=True))
    assert not site.asked
    TASK.collect(Run(home, NOW))
    loads.retract(home, 1)
    assert bts.missing_months(home, NOW.date()) == [date(2026, 8, 1), date(2026, 9, 1)]
    assert not health.lines(home, None)[0].is_problem
