"""The resource that gives every asset of a Dagster run the same `Run`."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

import dagster as dg

from offblock.base import airports, clock, cluster
from offblock.base.home import Home
from offblock.defs.history import forget_old_runs
from offblock.warehouse.run import Run

FIRST_PARTITION_TAG = "dagster/asset_partition_range_start"
LAST_PARTITION_TAG = "dagster/asset_partition_range_end"
AS_OF_TAG = "offblock/as_of"

# The command line adds itself here while it runs a job in its own process, to show progress.
listeners: list[Callable[[str], None]] = []


def run_resource(home: Home) -> dg.ResourceDefinition:
    @dg.resource(
        description="The as-of time and the writer lock, held from the first step to the last.",
        config_schema={
            "as_of": dg.Field(str, default_value="", description="An ISO time. Empty means now."),
            "airports": dg.Field([str], default_value=[], description="IATA codes to forecast."),
            "command": dg.Field(str, default_value="run", description="`run` or `build`."),
            "home": dg.Field(str, default_value=str(home.root)),
        },
    )
    def run(context: dg.InitResourceContext) -> Iterator[Run]:
        assert context.run and context.instance
        this = run_of(context.resource_config, context.run, context.instance)
        # On a cluster this is one step's process, and the executor holds the writer lock.
        with (
            this.taking_turns()
            if cluster.is_enabled(this.home)
            else writing(this, context.instance)
        ):
            yield this
            # Collecting moves the as-of on to include what it fetched.
            context.instance.add_run_tags(this.run_id, {AS_OF_TAG: clock.iso(this.as_of)})

    return run


def run_of(config: Mapping[str, Any], record: dg.DagsterRun, instance: dg.DagsterInstance) -> Run:
    """The process that takes the writer lock fixes the as-of time for the others."""
    stored = instance.get_run_by_id(record.run_id) or record
    as_of = clock.parse_as_of(config["as_of"] or stored.tags.get(AS_OF_TAG))

    def say(message: str) -> None:
        for listener in listeners:
            listener(message)

    return Run(
        Home(Path(config["home"])),
        as_of,
        config["command"],
        tuple(airports.find(code).iata for code in config["airports"]),
        is_as_of_given=bool(config["as_of"]),
        forced_days=_backfilled_days(record),
        say=say,
        run_id=record.run_id,
    )


@contextmanager
def writing(run: Run, instance: dg.DagsterInstance) -> Iterator[None]:
    with run.writing():
        instance.add_run_tags(run.run_id, {AS_OF_TAG: clock.iso(run.as_of)})
        yield
    forget_old_runs(instance)


def _backfilled_days(run: dg.DagsterRun) -> tuple[date, ...]:
    """A night's own partition needs no forcing: it is rebuilt if its data has changed."""
    first, last = (run.tags.get(tag) for tag in (FIRST_PARTITION_TAG, LAST_PARTITION_TAG))
    if not first or not last or first == last:
        return ()
    return tuple(clock.days_between(date.fromisoformat(first), date.fromisoformat(last)))
