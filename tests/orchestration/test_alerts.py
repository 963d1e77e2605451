import json
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from offblock.base.errors import OffblockError
from offblock.lifecycle.monitors import alerts, failures, nightly, webhook
from offblock.lifecycle.monitors.base import Breach, Signal, Topic, Watch
from offblock.products.core.forecast_airports import Airport
from offblock.products.core.monitors import matching
from offblock.products.core.monitors import sources as flights
from offblock.products.task import CORE, Task
from offblock.warehouse import tables
from offblock.warehouse.connection import scalar
from offblock.warehouse.run import Run
from offblock.workflows import pipeline
from tests.serving import running
from tests.support import utc

TOPIC = Topic("volume", "SEA", "movements")
BREACH = Breach(date(2024, 3, 1), "Few flights from <!channel>.", "Load them.")


@pytest.fixture
def hook(home):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if server.status == 200:
                server.received.append(body)
            self.send_response(server.status)
            self.end_headers()

        def log_message(self, *arguments):
            pass

    with running(HTTPServer(("127.0.0.1", 0), Handler)) as server:
        server.status, server.received = 200, []
        home.root.mkdir(parents=True)
        url = f"http://127.0.0.1:{server.server_port}/s3cret"
        home.settings_file.write_text(f'[alerts]\nwebhook_url = "{url}"\n')
        yield server


@pytest.fixture
def observe(home, monkeypatch):
    def night(day, breach, command="run"):
        def signals(run, con):
            if isinstance(breach, Exception):
                raise breach
            return [Signal(TOPIC, {}, breach)]

        monkeypatch.setattr(nightly, "watches", lambda task: [Watch(CORE, ("volume",), signals)])
        said = []
        with Run(
            home, utc(f"2024-03-{day:02d}"), command, (), True, say=said.append
        ).writing() as run:
            nightly.observe(run, CORE)
        return said

    return night


def test_a_lasting_problem_is_one_alert_and_one_message(cli, home, hook, observe):
    for day in (2, 2, 3, 4):
        observe(day, BREACH)
    assert "Few flights" in cli("status", ok=False).out
    observe(5, None)
    observe(6, BREACH)
    assert [(a.alert_id, a.raised_at, a.resolved_at) for a in alerts.history(home)] == [
        (1, "2024-03-02T00:00:00Z", "2024-03-05T00:00:00Z"),
        (2, "2024-03-06T00:00:00Z", None),
    ]
    assert [message["event"] for message in hook.received] == ["raised", "resolved", "raised"]
    assert "Load them." in hook.received[0]["text"]
    assert "<!channel>" not in hook.received[0]["text"]


def test_a_webhook_that_is_down_loses_nothing_and_its_address_stays_secret(cli, hook, observe):
    hook.status = 503
    said = observe(2, BREACH)
    status = cli("status", ok=False).out
    assert "answered 503" in said[0]
    assert "Undelivered messages: 1" in status
    assert "s3cret" not in status + said[0]
    hook.status = 200
    observe(3, BREACH)
    assert [message["alert"]["raised_at"] for message in hook.received] == ["2024-03-02T00:00:00Z"]


def test_a_bad_webhook_address_stops_no_run(cli, home, observe, monkeypatch):
    monkeypatch.setenv(webhook.VARIABLE, "s3cret")
    observe(2, BREACH)
    status = cli("status", ok=False).out
    assert "not an http or https address" in status
    assert "s3cret" not in status
    assert len(alerts.still_open(home)) == len(webhook.waiting(home)) == 1


def test_a_replay_tells_nobody_then_or_later(hook, observe):
    observe(2, BREACH, "replay")
    observe(3, BREACH)
    assert hook.received == []


def test_a_crashed_monitor_is_an_alert_and_resolves_no_other(home, observe):
    observe(2, BREACH)
    observe(3, KeyError("column"))
    assert [alert.monitor for alert in alerts.still_open(home)] == ["volume", "monitor"]
    observe(4, BREACH)
    assert [alert.monitor for alert in alerts.still_open(home)] == ["volume"]


def test_a_failed_task_stops_no_other_and_is_reported_once(home, hook, monkeypatch):
    tasks = {name: type(name, (Task,), {"name": name})() for name in (CORE, "first", "second")}
    monkeypatch.setattr(pipeline, "all_tasks", lambda: tasks)

    def night(day, broken):
        def work(task):
            with run.step(task.name, "building"):
                if task.name == broken:
                    raise OffblockError("The disk is full.")
            done.append(task.name)
            run.report(task.name, "published")

        with Run(home, utc(f"2024-03-{day:02d}")).writing() as run:
            pipeline.for_each_task(work)

    done = []
    for day in (2, 3):
        with pytest.raises(OffblockError, match="disk is full"):
            night(day, "first")
    assert done == [CORE, "second"] * 2
    night(4, None)
    assert [message["event"] for message in hook.received] == ["raised", "resolved"]
    assert "failed for first. building: The disk is full." in hook.received[0]["text"]


def test_a_good_night_publishes_the_failure_before_it_as_resolved(home, hook):
    def night(day, status, command="run"):
        run = Run(home, utc(f"2024-03-{day:02d}"), command, is_as_of_given=True)
        with run.writing(), run.connect() as con:
            nightly.sync_alerts(run, con, CORE)
            run.report(CORE, status)
            return scalar(con, "select max(resolved_at) from marts.alerts")

    night(2, "failed")
    assert night(3, "published", "build") is None
    night(4, "failed")  # In publishing, after the alerts were written.
    assert [alert.topic for alert in alerts.still_open(home)] == [failures.TOPIC]
    assert night(5, "published") == utc("2024-03-05") == utc(alerts.history(home)[0].resolved_at)
    assert [message["event"] for message in hook.received] == ["raised", "resolved"]


def test_a_dead_source_is_not_resolved_until_it_is_switched_off(home, monkeypatch):
    def still_open(days_later):
        run = Run(home, died + timedelta(days_later))
        nightly.observe(run, CORE)
        return {(alert.monitor, alert.subject) for alert in alerts.still_open(home)}

    for watch in (flights, matching):
        monkeypatch.setattr(watch, "forecast_airports", lambda run, con: [Airport("IST", False)])
    died = utc("2024-03-01T12:00Z")
    with Run(home, died).writing() as run, run.connect() as con:
        for name in ("flights", "source_coverage", "aircraft_movements", "weather_observations"):
            tables.write(con, f"marts.{name}", [])
        con.execute(
            """create temp view days as select 'IST' as airport, false as is_simulated,
                timestamptz '2024-03-01 12:00Z' + to_days(range::int) as noon, noon::date as day,
                range <= 0 as is_alive from range(-60, 200);
            insert into marts.aircraft_movements by name
                select airport, is_simulated, noon as movement_at from days where is_alive;
            insert into marts.source_coverage by name
                select airport, is_simulated, day as flight_date, 400 as adsb_seen_departures,
                    360 as adsb_matched_departures from days where is_alive;
            insert into marts.flights by name
                select airport as origin, is_simulated, day as flight_date, source,
                    noon as scheduled_departure_at, false as is_late_departure
                from days, range(100), unnest(['ist_board', 'aviationstack']) as each (source)
                where is_alive or source = 'aviationstack'"""
        )
    sources = "[sources.adsb]\nenabled = true\n[sources.ist_board]\nenabled = true\n"
    home.settings_file.write_text(f'airports = ["IST"]\n{sources}')
    dead = {(monitor, s) for monitor in ("freshness", "volume") for s in ("ADS-B", "ist_board")}
    assert still_open(5) == still_open(190) == dead
    home.settings_file.unlink()
    assert still_open(191) == set()
