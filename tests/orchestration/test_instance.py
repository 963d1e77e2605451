"""Dagster's instance, left alone for years: dead runs, and history that grows."""

import logging
import subprocess
import sys
from datetime import timedelta
from unittest.mock import Mock

import dagster as dg
import pytest
from dagster._daemon.monitoring import execute_run_monitoring_iteration

from offblock.base import clock
from offblock.defs import history, instance

WAITING_RUN = """
import sys, dagster as dg

@dg.op
def wait():
    print("started", flush=True)
    sys.stdin.read()

dg.job(name="slow")(lambda: wait() and None).execute_in_process(
    instance=dg.DagsterInstance.from_config(sys.argv[1])
)
"""


@pytest.fixture
def dagster(home):
    with dg.DagsterInstance.from_config(str(instance.prepare(home))) as opened:
        yield opened


def test_a_run_fails_once_its_process_is_dead_and_never_for_its_age(dagster, monkeypatch):
    def monitored():
        faults = execute_run_monitoring_iteration(Mock(instance=dagster), logging.getLogger())
        assert not any(list(faults))
        return {run.job_name: run.status.value for run in dagster.get_runs()}

    assert dagster.run_monitoring_enabled
    dagster.add_run(dg.DagsterRun("never_started"))
    tomorrow = (clock.now() + timedelta(1)).timestamp()
    now = "dagster._daemon.monitoring.run_monitoring.get_current_timestamp"
    monkeypatch.setattr(now, lambda: tomorrow)
    command = [sys.executable, "-c", WAITING_RUN, dagster.root_directory]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"started\n"
        assert monitored() == {"slow": "STARTED", "never_started": "FAILURE"}
        process.kill()
    assert monitored()["slow"] == "FAILURE"


def test_the_reports_of_sensors_are_forgotten_with_the_runs(dagster, monkeypatch):
    key, today = dg.AssetKey("source"), clock.now()
    dagster.report_runless_asset_event(dg.AssetMaterialization(key))
    for days, kept in ((59, 1), (61, 0)):
        monkeypatch.setattr(clock, "now", lambda days=days: today + timedelta(days))
        history.forget_old_runs(dagster)
        assert len(dagster.fetch_materializations(key, 9).records) == kept
        assert len(dagster.all_logs("")) == kept
