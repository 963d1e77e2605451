"""Runs a Dagster job and waits for it, so that a command does what the schedule does."""

import logging
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import dagster as dg

from offblock.base import cluster
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.defs import event_log, instance
from offblock.records import ledger

QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


@dataclass(frozen=True)
class Launched:
    entry: ledger.Entry | None
    """None unless the run set out to publish."""
    made: list[str]
    """The assets that it materialized."""
    failures: list[str]


def build_definitions(home: Home) -> dg.Definitions:
    from offblock.defs import bts, nightly, rescoring, sources

    with warnings.catch_warnings(action="ignore", category=dg.BetaWarning):
        others = (module.build(home) for module in (bts, rescoring, sources))
        return dg.Definitions.merge(nightly.Nightly(home).definitions(), *others)


def launch(
    home: Home,
    job: str,
    config: dict[str, Any],
    select: Sequence[str] = (),
    say: Callable[[str], None] = lambda message: None,
) -> Launched:
    """Run `nightly` or `build`, or what `select` names of it. `config` is the `run` resource's."""
    from offblock.defs import resources

    # It warns of each check that gave no result, which is how a task with no data is skipped.
    logging.getLogger("dagster").addHandler(logging.NullHandler())
    say("reading the dbt project")
    run_config = {"resources": {"run": {"config": config}}}
    resources.listeners.append(say)
    with dg.DagsterInstance.from_config(str(instance.prepare(home))) as dagster:
        try:
            # For the events that plan the run. Its `run` resource closes the log after them.
            with event_log.kept_open(dagster):
                result = execute(home, dagster, job, run_config, select)
        finally:
            resources.listeners.remove(say)
        failures = list(resources.failures(dagster, result.run_id).values())
    errors = (getattr(event.event_specific_data, "error", None) for event in result.all_events)
    if not (result.success or failures):
        error = next(filter(None, errors), None)
        raise OffblockError(resources.cause_of(error) if error else "See it in `offblock ui`.")
    made = [
        e.asset_key.to_user_string()
        for e in result.get_asset_materialization_events()
        if e.asset_key
    ]
    return Launched(ledger.find(home, result.run_id), made, failures)


def rescore(home: Home, as_of: str, say: Callable[[str], None]) -> str:
    """Run the `rescore` job here, and return what it has to say."""
    from offblock.defs import rescoring

    config = {"ops": {"refresh_board": {"config": {"as_of": as_of}}}} | QUIET
    with dg.DagsterInstance.from_config(str(instance.prepare(home))) as dagster:
        try:
            result = rescoring.job(home, say).execute_in_process(config, dagster)
        except dg.Failure as failure:
            raise OffblockError(failure.description) from None
    return str(result.output_for_node("refresh_board"))


def execute(
    home: Home,
    dagster: dg.DagsterInstance,
    job: str,
    run_config: dict[str, Any],
    select: Sequence[str] = (),
    tags: dict[str, str] | None = None,
) -> dg.ExecuteInProcessResult | dg.JobExecutionResult:
    """Run any job to its end: here, or on the workers if the home has a cluster."""
    options: dict[str, Any] = {"run_config": run_config | QUIET, "tags": tags}
    which: dict[str, Any] = {"root": str(home.root), "name": job, "select": list(select)}
    if cluster.is_enabled(home):
        recipe = dg.build_reconstructable_job(__name__, "job_of", reconstructable_kwargs=which)
        return dg.execute_job(recipe, dagster, **options)
    return job_of(**which).execute_in_process(instance=dagster, raise_on_error=False, **options)


def job_of(root: str, name: str, select: Sequence[str]) -> dg.JobDefinition:
    from offblock.defs import selecting
    from offblock.defs.nightly import Nightly

    home = Home(Path(root))
    if name not in ("nightly", "build"):
        return build_definitions(home).resolve_job_def(name)
    with warnings.catch_warnings(action="ignore", category=dg.BetaWarning):
        nightly = Nightly(home)
        chosen = selecting.parse(nightly, select, with_models=name == "nightly") if select else None
        job = nightly.job(name, chosen)
        return dg.Definitions.merge(nightly.own, nightly.users, job).resolve_job_def(name)
