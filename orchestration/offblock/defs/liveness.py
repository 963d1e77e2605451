"""Tells a dead run from a slow one, and fails it, so that it does not hold a place in the queue.

The process that drives a run holds a lock for it, which the system releases if the process dies.
Unlike a time limit, that bears a long build and a sleeping laptop, and holds across machines.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
from filelock import FileLock, Timeout

from offblock.base import clock

# A run takes its lock a little after it has started.
SECONDS_TO_TAKE_THE_LOCK = 300
OWN_JOBS = ("nightly", "build", "backfill", "rescore", "download_bts", "pull_")


@contextmanager
def alive(instance: dg.DagsterInstance, run_id: str) -> Iterator[None]:
    """A note stays beside the lock only if the process dies while it holds it."""
    path = _lock_file(instance, run_id)
    if _is_held(path):  # This is a step on a worker, and the executor holds it.
        yield
        return
    with FileLock(path, thread_local=False):
        path.with_suffix(".taken").touch()
        try:
            yield
        finally:
            path.with_suffix(".taken").unlink()


def fail_dead_runs(instance: dg.DagsterInstance) -> list[str]:
    """Returns their ids. A user's job that never takes the lock is left alone."""
    failed = []
    for record in instance.get_run_records(dg.RunsFilter(statuses=[dg.DagsterRunStatus.STARTED])):
        run, path = record.dagster_run, _lock_file(instance, record.dagster_run.run_id)
        age = clock.now().timestamp() - (record.start_time or record.create_timestamp.timestamp())
        is_overdue = run.job_name.startswith(OWN_JOBS) and age > SECONDS_TO_TAKE_THE_LOCK
        if (path.with_suffix(".taken").exists() or is_overdue) and not _is_held(path):
            instance.report_run_failed(run, "Its process has died.")
            failed.append(run.run_id)
    return failed


@dg.sensor(
    minimum_interval_seconds=60,
    default_status=dg.DefaultSensorStatus.RUNNING,
    description="Marks a run as failed if its process has died.",
)
def dead_runs(context: dg.SensorEvaluationContext) -> dg.SkipReason:
    return dg.SkipReason(f"{len(fail_dead_runs(context.instance))} runs had died.")


def _is_held(path: Path) -> bool:
    try:
        with FileLock(path, timeout=0):
            return False
    except Timeout:
        return True


def _lock_file(instance: dg.DagsterInstance, run_id: str) -> Path:
    return Path(instance.storage_directory()) / run_id / "alive.lock"
