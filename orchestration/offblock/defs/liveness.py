"""Tells Dagster's run monitor a dead run from a slow one. `dagster.yaml` names these classes.

The process that drives a run holds a lock for it, which the system releases if the process dies.
Unlike a time limit, that bears a long build and a sleeping laptop, and holds across machines.
"""

from pathlib import Path
from typing import Any

import dagster as dg
from dagster._core.instance.ref import InstanceRef
from dagster._core.launcher import CheckRunHealthResult, WorkerStatus
from dagster._core.storage.event_log import SqliteEventLogStorage
from filelock import FileLock, Timeout

from offblock.defs.event_log import EventLog


def _lock(instance: dg.DagsterInstance, run_id: str) -> FileLock:
    return FileLock(Path(instance.storage_directory()) / run_id / "alive.lock", thread_local=False)


class Instance(dg.DagsterInstance):
    config_schema = staticmethod(dict[str, Any])
    config_defaults = staticmethod(InstanceRef.config_defaults)

    def __init__(self, *, event_storage: Any, **parts: Any) -> None:
        if type(event_storage) is SqliteEventLogStorage:
            event_storage = EventLog(like=event_storage)
        super().__init__(event_storage=event_storage, **parts)

    def handle_new_event(self, event: dg.EventLogEntry, **options: Any) -> None:
        if event.dagster_event_type == dg.DagsterEventType.RUN_START:
            # Taken before the run counts as started, and kept for as long as this instance.
            self._alive = _lock(self, event.run_id).acquire()
        super().handle_new_event(event, **options)


class Launcher(dg.DefaultRunLauncher):
    @property
    def supports_check_run_worker_health(self) -> bool:
        return True

    def check_run_worker_health(self, run: dg.DagsterRun) -> CheckRunHealthResult:
        try:
            with _lock(self._instance, run.run_id).acquire(timeout=0):
                return CheckRunHealthResult(WorkerStatus.NOT_FOUND, "Its process has died.")
        except Timeout:
            return CheckRunHealthResult(WorkerStatus.RUNNING)
