"""Dagster's Celery executor, with one writer for a whole run and a second try for a lost step.

Neither can be had through Dagster's public interface, so this module alone uses private parts. A
test holds their signatures. `app` is the Celery application that `offblock worker` runs.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import dagster as dg
from billiard.exceptions import WorkerLostError
from dagster._core.execution.retries import RetryMode
from dagster_celery.core_execution_loop import core_celery_execution_loop
from dagster_celery.executor import CeleryExecutor, _submit_task
from dagster_celery.make_app import make_app
from dagster_celery.tasks import create_task

from offblock.base.cluster import celery_arguments
from offblock.defs.liveness import alive
from offblock.defs.resources import run_of, writing

app = make_app(CeleryExecutor.for_cli(**celery_arguments()).app_args())
create_task(app)

MOST_ATTEMPTS = 3
PING_SECONDS = 2
# Longer than any pause of a healthy worker, whose main process only passes messages.
LOST_AFTER_SECONDS = 15


class _Step:
    """A step's result. If its worker dies it is sent out again, which every step can bear."""

    def __init__(self, app: Any, *details: Any) -> None:
        self._app = app
        self._submit: Callable[[], Any] = partial(_submit_task, app, *details)
        self._attempts = 0
        self._send()

    def _send(self) -> None:
        self._result, self._heard_at = self._submit(), time.monotonic()
        self._attempts += 1

    def _is_lost(self) -> bool:
        info = self._result.info
        if self._result.state != "STARTED" or not isinstance(info, dict):
            self._heard_at = time.monotonic()
            return isinstance(info, WorkerLostError)
        if self._app.control.ping([info["hostname"]], timeout=PING_SECONDS):
            self._heard_at = time.monotonic()
        return time.monotonic() - self._heard_at > LOST_AFTER_SECONDS

    def ready(self) -> bool:
        if self._is_lost():
            if self._attempts == MOST_ATTEMPTS:
                raise dg.Failure(f"A step lost its worker {MOST_ATTEMPTS} times. Is memory short?")
            self._send()
        return bool(self._result.ready())

    def get(self) -> Any:
        return self._result.get()

    def revoke(self) -> None:
        self._result.revoke()


class _Executor(CeleryExecutor):
    def execute(self, plan_context: Any, execution_plan: Any) -> Iterator[Any]:
        held: AbstractContextManager[object] = alive(plan_context.instance, plan_context.run_id)
        job = plan_context.job.get_definition()
        if "run" in job.required_resource_keys:
            config = dg.validate_run_config(job, plan_context.run_config)["resources"]["run"][
                "config"
            ]
            run = run_of(config, plan_context.dagster_run, plan_context.instance)
            held = writing(run, plan_context.instance)
        with held:
            yield from core_celery_execution_loop(plan_context, execution_plan, _Step)


@dg.executor(name="cluster", requirements=dg.multiple_process_executor_requirements())
def cluster_executor(context: dg.InitExecutorContext) -> Any:
    return _Executor(RetryMode.DISABLED, **celery_arguments())
