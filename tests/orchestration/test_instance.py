"""Dagster's instance, left alone for years: dead runs, and history that grows."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import timedelta

import dagster as dg
import pytest

from offblock.base import clock
from offblock.defs import event_log, history, instance, liveness

WAITING_RUN = """
import sys, dagster as dg
from offblock.defs.liveness import alive

@dg.op
def wait(context):
    with alive(context.instance, context.run_id):
        print("started", flush=True)
        sys.stdin.read()

dg.job(name="nightly")(lambda: wait() and None).execute_in_process(
    instance=dg.DagsterInstance.from_config(sys.argv[1])
)
"""


@pytest.fixture
def dagster(home):
    with dg.DagsterInstance.from_config(str(instance.prepare(home))) as opened:
        yield opened


def days_later(monkeypatch, days):
    later = clock.now() + timedelta(days)
    monkeypatch.setattr(clock, "now", lambda: later)


def test_a_run_fails_once_its_process_is_dead_and_never_for_its_age(dagster, monkeypatch):
    def monitored():
        liveness.dead_runs(dg.build_sensor_context(dagster))
        return [run.status.value for run in dagster.get_runs()]

    days_later(monkeypatch, 1)
    command = [sys.executable, "-c", WAITING_RUN, dagster.root_directory]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"started\n"
        assert monitored() == ["STARTED"]
        process.kill()
    assert monitored() == ["FAILURE"]


def test_old_runs_are_forgotten_with_their_files(dagster, home, monkeypatch):
    run_id = dg.job(name="old")(lambda: None).execute_in_process(instance=dagster).run_id
    for days, kept in ((59, 1), (2, 0)):
        days_later(monkeypatch, days)
        history.forget_old_runs(dagster)
        assert dagster.get_runs_count() == kept
    assert not list(home.root.rglob(f"{run_id}*"))


def test_its_settings_follow_an_upgrade_unless_the_user_took_them_over(home):
    config = instance.prepare(home) / "dagster.yaml"
    current = config.read_text()
    for stored, kept in (f"{instance.OURS}older: true", current), ("mine: true", "mine: true"):
        config.write_text(stored)
        instance.prepare(home)
        assert config.read_text() == kept


def test_a_burst_of_events_reaches_the_file_that_the_ui_watches_when_it_ends(dagster, tmp_path):
    def events_in_the_file(run_id):
        copy = shutil.copy(event_log.folder(dagster) / f"{run_id}.db", tmp_path)
        with closing(sqlite3.connect(copy)) as con:
            return con.execute("select count(*) from event_logs").fetchone()[0]

    @dg.op
    def work(context):
        context.log.info("In the burst.")
        logged = len(dagster.all_logs(context.run_id))
        event_log.close()
        assert events_in_the_file(context.run_id) == logged
        with event_log.kept_open(dagster):
            context.log.info("In another.")
            assert events_in_the_file(context.run_id) == logged
        context.log.info("After it.")
        assert events_in_the_file(context.run_id) == logged + 2

    with event_log.kept_open(dagster):
        result = dg.job(name="nightly")(lambda: work() and None).execute_in_process(None, dagster)
    assert events_in_the_file(result.run_id) == len(dagster.all_logs(result.run_id))
