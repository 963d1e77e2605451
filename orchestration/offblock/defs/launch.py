"""Runs a Dagster job and waits for it, so that a command does what the schedule does."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import dagster as dg

from offblock.base import airports, clock, cluster, settings
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.defs import instance, resources
from offblock.defs.assembly import build_definitions
from offblock.defs.specs import FIRST_PARTITION
from offblock.records import runlog
from offblock.warehouse.run import require_may_issue

Result = dg.ExecuteInProcessResult | dg.JobExecutionResult
JOBS = {"run": "nightly", "build": "build"}
QUIET = {"console": {"config": {"log_level": "CRITICAL"}}}


def launch(
    home: Home,
    command: str,
    as_of: str | None = None,
    codes: Sequence[str] = (),
    say: Callable[[str], None] = lambda message: None,
    days: tuple[str, str] | None = None,
) -> runlog.Entry:
    """Run `run` or `build`. `days`, the first and last partition, makes it a backfill."""
    instant = clock.parse_as_of(as_of)
    if command == "run":
        require_may_issue(home, instant)
    config = {
        "command": command,
        "as_of": as_of or "",
        "airports": [airports.find(code).iata for code in codes],
    }
    local = min(instant, clock.now()).astimezone(ZoneInfo(settings.load(home).time_zone))
    first, last = days or [max(f"{local:%Y-%m-%d}", FIRST_PARTITION)] * 2
    # It warns of each check that gave no result, which is how a task with no data is skipped.
    logging.getLogger("dagster._core.execution.plan.active").setLevel(logging.ERROR)
    say("reading the dbt project")
    run_config = {"resources": {"run": {"config": config}}}
    tags = {resources.FIRST_PARTITION_TAG: first, resources.LAST_PARTITION_TAG: last}
    resources.listeners.append(say)
    try:
        result = execute(home, JOBS[command], run_config, tags)
    finally:
        resources.listeners.remove(say)
    entry = runlog.find(home, result.run_id)
    if entry is None or not (result.success or entry.failures):
        raise OffblockError(f"The run failed. {_first_error(result)}")
    return entry


def execute(home: Home, job: str, run_config: dict[str, Any], tags: dict[str, str]) -> Result:
    """Run any job to its end: here, or on the workers if the home has a cluster."""
    options: dict[str, Any] = {"run_config": run_config | {"loggers": QUIET}, "tags": tags}
    which: dict[str, Any] = {"root": str(home.root), "name": job}
    with dg.DagsterInstance.from_config(str(instance.prepare(home))) as dagster:
        if cluster.is_enabled(home):
            recipe = dg.build_reconstructable_job(__name__, "job_of", reconstructable_kwargs=which)
            return dg.execute_job(recipe, dagster, **options)
        here = job_of(**which)
        return here.execute_in_process(instance=dagster, raise_on_error=False, **options)


def job_of(root: str, name: str) -> dg.JobDefinition:
    return build_definitions(Home(Path(root))).resolve_job_def(name)


def _first_error(result: Result) -> str:
    errors = (getattr(event.event_specific_data, "error", None) for event in result.all_events)
    error = next(filter(None, errors), None)
    while error and error.cause:
        error = error.cause
    return str(error.message).strip() if error else "See it in `offblock ui`."
