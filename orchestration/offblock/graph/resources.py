"""The resource that gives every asset of a Dagster run the same `Run`."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta
from pathlib import Path

import dagster as dg

from offblock import airports, clock
from offblock.home import Home
from offblock.records import store
from offblock.run import Run

FIRST_PARTITION_TAG = "dagster/asset_partition_range_start"
LAST_PARTITION_TAG = "dagster/asset_partition_range_end"
KEEP_RUNS = {"rescore": timedelta(days=2), None: timedelta(days=60)}
MOST_DELETED_A_NIGHT = 300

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
        if context.instance:
            _forget_old_runs(context.instance)

    return run


def _forget_old_runs(instance: dg.DagsterInstance) -> None:
    finished = [dg.DagsterRunStatus[name] for name in ("SUCCESS", "FAILURE", "CANCELED")]
    for job, age in KEEP_RUNS.items():
        old = dg.RunsFilter(job_name=job, statuses=finished, created_before=clock.now() - age)
        for run in instance.get_runs(old, limit=MOST_DELETED_A_NIGHT):
            instance.delete_run(run.run_id)
            # Deleting a run leaves the files that hold its events and its output.
            root = Path(instance.root_directory)
            for path in [
                *root.glob(f"history/runs/{run.run_id}.db*"),
                root / "storage" / run.run_id,
            ]:
                store.remove(path)


def _partition_days(run: dg.DagsterRun) -> tuple[date, ...]:
    single = run.tags.get("dagster/partition")
    ends = [run.tags.get(tag, single) for tag in (FIRST_PARTITION_TAG, LAST_PARTITION_TAG)]
    if not (ends[0] and ends[1]):
        return ()
    first, last = date.fromisoformat(ends[0]), date.fromisoformat(ends[1])
    return tuple(first + timedelta(offset) for offset in range((last - first).days + 1))
