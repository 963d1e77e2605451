"""The resource that gives every asset of a Dagster run the same `Run`."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

import dagster as dg

from offblock.base import clock, cluster, settings
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.defs import event_log, liveness, sources
from offblock.defs.assets import op_name
from offblock.defs.specs import name_of
from offblock.defs.user_definitions import FILE
from offblock.warehouse.project import PROJECT
from offblock.warehouse.run import Run
from offblock.workflows import night
from offblock.workflows.steps import all_steps

AS_OF_TAG = "offblock/as_of"
Event = dg.DagsterEventType
# The command line adds itself here while it runs a job in its own process, to show progress.
listeners: list[Callable[[str], None]] = []


def say(message: str) -> None:
    for listener in listeners:
        listener(message)


def run_resource(home: Home) -> dg.ResourceDefinition:
    def text(description: str) -> dg.Field:
        return dg.Field(str, default_value="", description=description)

    @dg.resource(
        description="The as-of time and the writer lock, held from the first step to the last.",
        config_schema={
            "as_of": text("An ISO time. Empty means now, or for part of a task, its last build's."),
            "airports": dg.Field([str], default_value=[], description="IATA codes to forecast."),
            "full_refresh": dg.Field(bool, default_value=False, description="Rebuild every day."),
            "first_day": text("With `last_day`, days to rebuild even if nothing changed."),
            "last_day": text("The last of those days."),
            "home": dg.Field(str, default_value=str(home.root)),
        },
    )
    def run(context: dg.InitResourceContext) -> Iterator[Run]:
        assert context.run and context.instance
        event_log.close()
        this = run_of(context.resource_config, context.run, context.instance)
        # On a cluster this is one step's process, and the executor holds the writer lock.
        is_step = cluster.is_enabled(this.home)
        with this.taking_turns() if is_step else writing(this, context.instance):
            yield this

    return run


def run_of(config: Mapping[str, Any], record: dg.DagsterRun, instance: dg.DagsterInstance) -> Run:
    """The process that takes the writer lock fixes the as-of time for the others."""
    stored = instance.get_run_by_id(record.run_id) or record
    home = Home(Path(config["home"]))
    given = settings.given_as_of(home, config["as_of"])
    return Run(
        home,
        clock.parse_as_of(given or stored.tags.get(AS_OF_TAG)),
        tuple(map(settings.airport_code, config["airports"])),
        is_as_of_given=bool(given),
        full_refresh=config["full_refresh"],
        forced_days=_days(config["first_day"], config["last_day"]),
        say=say,
        run_id=record.run_id,
    )


@contextmanager
def writing(run: Run, instance: dg.DagsterInstance) -> Iterator[None]:
    planned = instance.all_logs(run.run_id, Event.ASSET_MATERIALIZATION_PLANNED)
    assets = [name_of(entry.get_dagster_event().asset_key) for entry in planned]  # type: ignore[arg-type]
    with liveness.alive(instance, run.run_id), night.running(run, assets):
        instance.add_run_tags(run.run_id, {AS_OF_TAG: clock.iso(run.as_of)})
        sources.report_collected(run.home, instance)
        yield
        own = {op_name(step): step.task for step in all_steps(run.home, run.project)}
        for op, cause in failures(instance, run.run_id).items():
            if op in own:
                night.fail(run, own[op], cause)
            else:
                is_named = cause.startswith("project/")
                night.fail(run, PROJECT, cause if is_named else f"{op} in project/{FILE}: {cause}")


def failures(instance: dg.DagsterInstance, run_id: str) -> dict[str, str]:
    """Why each step of a run failed, or which of its checks gave an error."""
    found: dict[str, str] = {}
    for entry in instance.all_logs(run_id, {Event.STEP_FAILURE, Event.ASSET_CHECK_EVALUATION}):
        data: Any = entry.get_dagster_event().event_specific_data
        if entry.dagster_event_type == Event.STEP_FAILURE:
            found.setdefault(str(entry.step_key), cause_of(data.error))
        elif not data.passed and data.severity == dg.AssetCheckSeverity.ERROR:
            found[str(entry.step_key)] = data.description or f"The check {data.check_name} failed."
    return found


def cause_of(error: Any) -> str:
    """The innermost message of an error that Dagster has recorded."""
    while error.cause:
        error = error.cause
    is_for_users = error.cls_name.endswith(
        ("Failure", "OffblockError", "NotBuiltError", "BusyError")
    )
    return str(error.message.partition(": ")[2] if is_for_users else error.message).strip()


def _days(first: str, last: str) -> tuple[date, ...]:
    if not (first or last):
        return ()
    try:
        span = date.fromisoformat(first), date.fromisoformat(last)
    except ValueError:
        raise OffblockError(
            "Give both the first and the last day to rebuild, like 2015-08-20."
        ) from None
    clock.require_in_order(*span)
    return tuple(clock.days_between(*span))
