"""The nightly job and its schedule."""

import dagster as dg

from offblock.base import cluster
from offblock.base.home import Home
from offblock.defs.assets import raw_assets, task_assets
from offblock.defs.resources import run_resource
from offblock.defs.specs import Specs
from offblock.products.task import all_tasks


def build(home: Home) -> dg.Definitions:
    specs = Specs(home)
    assets = [raw_assets(specs)]
    for task in all_tasks().values():
        assets += task_assets(specs, task)
    modelling = [a for a in assets if a.op.name.startswith(("train_", "monitor_", "score_"))]
    everything = dg.AssetSelection.assets(*(key for a in assets for key in a.keys))
    nightly = dg.define_asset_job(
        "nightly", everything, description="Build, check, train, monitor, score and publish."
    )
    marts = dg.define_asset_job(
        "build",
        everything - dg.AssetSelection.assets(*modelling),
        config={"resources": {"run": {"config": {"command": "build"}}}},
        description="Build, check and publish the marts, with no training.",
    )

    @dg.schedule(
        job=nightly,
        cron_schedule=f"0 {specs.settings.nightly_hour} * * *",
        execution_timezone=specs.settings.time_zone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
        description="Runs the nightly job as of the moment that it starts.",
    )
    def every_night(context: dg.ScheduleEvaluationContext) -> dg.RunRequest:
        return dg.RunRequest(partition_key=f"{context.scheduled_execution_time:%Y-%m-%d}")

    return dg.Definitions(
        assets=assets,
        jobs=[nightly, marts],
        schedules=[every_night],
        resources={"run": run_resource(home)},
        executor=_executor(home),
    )


def _executor(home: Home) -> dg.ExecutorDefinition:
    if not cluster.is_enabled(home):
        return dg.in_process_executor
    from offblock.defs.cluster import cluster_executor

    return cluster_executor
