"""The resource that gives every asset of a Dagster run the same `Run`."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from pathlib import Path

import dagster as dg

from offblock import airports, clock
from offblock.home import Home
from offblock.run import Run

FIRST_PARTITION_TAG = "dagster/asset_partition_range_start"
LAST_PARTITION_TAG = "dagster/asset_partition_range_end"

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
        config = context.resource_config
        assert context.run is not None

        def say(message: str) -> None:
            for listener in listeners:
                listener(message)

        with Run(
            Home(Path(config["home"])),
            clock.parse_as_of(config["as_of"]),
            config["command"],
            tuple(airports.find(code).iata for code in config["airports"]),
            is_as_of_given=bool(config["as_of"]),
            forced_days=_partition_days(context.run),
            say=say,
            run_id=context.run.run_id,
        ).writing() as started:
            yield started

    return run


def _partition_days(run: dg.DagsterRun) -> tuple[date, ...]:
    single = run.tags.get("dagster/partition")
    ends = [run.tags.get(tag, single) for tag in (FIRST_PARTITION_TAG, LAST_PARTITION_TAG)]
    if not (ends[0] and ends[1]):
        return ()
    first, last = date.fromisoformat(ends[0]), date.fromisoformat(ends[1])
    return tuple(first + timedelta(offset) for offset in range((last - first).days + 1))
