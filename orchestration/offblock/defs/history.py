"""Keeps Dagster's history of runs from growing without end."""

from datetime import timedelta
from pathlib import Path

import dagster as dg

from offblock.base import clock, store

KEEP_RUNS = {"rescore": timedelta(days=2), None: timedelta(days=60)}
MOST_DELETED_AT_ONCE = 300
FINISHED = [dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE, dg.DagsterRunStatus.CANCELED]


def forget_old_runs(instance: dg.DagsterInstance) -> None:
    for job, age in KEEP_RUNS.items():
        old = dg.RunsFilter(job_name=job, statuses=FINISHED, created_before=clock.now() - age)
        for run in instance.get_runs(old, limit=MOST_DELETED_AT_ONCE):
            instance.delete_run(run.run_id)
            # Deleting a run leaves the files that hold its events and its output.
            root = Path(instance.root_directory)
            for path in [
                *root.glob(f"history/runs/{run.run_id}.db*"),
                root / "storage" / run.run_id,
            ]:
                store.remove(path)
