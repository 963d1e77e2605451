"""Keeps Dagster's history of runs from growing without end."""

from datetime import timedelta
from pathlib import Path

import dagster as dg

from offblock.base import clock, store
from offblock.defs import event_log

KEEP_RUNS = {"rescore": timedelta(days=2), None: timedelta(days=60)}
MOST_DELETED_AT_ONCE = 300
FINISHED = [dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE, dg.DagsterRunStatus.CANCELED]


def forget_old_runs(instance: dg.DagsterInstance) -> None:
    for job, age in KEEP_RUNS.items():
        old = dg.RunsFilter(job_name=job, statuses=FINISHED, created_before=clock.now() - age)
        for run in instance.get_runs(old, limit=MOST_DELETED_AT_ONCE):
            instance.delete_run(run.run_id)
            # Deleting a run leaves the files that hold its events and its output.
            for path in event_log.folder(instance).glob(f"{run.run_id}.db*"):
                store.remove(path)
            store.remove(Path(instance.storage_directory(), run.run_id))
