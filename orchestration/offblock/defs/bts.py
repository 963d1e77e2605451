"""BTS's on-time zips as an asset with a partition for each month."""

from collections.abc import Iterator
from datetime import date
from typing import Any

import dagster as dg

from offblock.base import clock, settings
from offblock.base.home import Home
from offblock.defs import liveness
from offblock.ingest import bts
from offblock.records import loads

KEY = dg.AssetKey(["sources", "bts"])
DESCRIPTION = "US on-time data from BTS, downloaded a month at a time."
METADATA = {"terms": "US government work, public domain."}


def switched_off(
    name: str, section: str, description: str, metadata: dict[str, str]
) -> dg.AssetSpec:
    """A source that is not enabled. It cannot be materialized, and is in a group that says so."""
    remedy = (
        f"To switch it on, set `enabled = true` under `[{section}]` in the settings, and reload."
    )
    return dg.AssetSpec(
        ["sources", name],
        description=f"Off. {description} {remedy}",
        group_name="sources_off",
        metadata={**metadata, "enabled": False},
    )


def report_loaded(home: Home, instance: dg.DagsterInstance) -> None:
    """Mark the months that were loaded without this asset's job."""
    if bts.settings_of(home).enabled:
        loaded = {load.name for load in loads.active(home)}
        marked = instance.get_materialized_partitions(KEY)
        for month in bts.months_between(bts.FIRST_MONTH, clock.now().date()):
            if bts.file_name(month) in loaded and month.isoformat() not in marked:
                event = dg.AssetMaterialization(KEY, partition=month.isoformat())
                instance.report_runless_asset_event(event)


def build(home: Home) -> dg.Definitions:
    nightly = settings.load(home)
    if not bts.settings_of(home).enabled:
        return dg.Definitions(assets=[switched_off("bts", "bts", DESCRIPTION, METADATA)])

    @dg.asset(
        key=KEY,
        description=DESCRIPTION,
        partitions_def=dg.MonthlyPartitionsDefinition(bts.FIRST_MONTH.isoformat()),
        group_name="sources",
        kinds={"python"},
        metadata=METADATA,
        output_required=False,
    )
    def month(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult[Any]]:
        with liveness.alive(context.instance, context.run.run_id):
            found = bts.download(home, date.fromisoformat(context.partition_key))
        if found.is_fault:
            raise dg.Failure(str(found))
        context.log.info(str(found))
        # A month that is not there stays a missing partition, and never becomes an empty one.
        if receipt := found.receipt:
            yield dg.MaterializeResult(
                data_version=dg.DataVersion(receipt.load.sha256),
                metadata={
                    "dagster/partition_row_count": receipt.rows,
                    "set aside": receipt.set_aside.total(),
                    "load": receipt.load.load_id,
                },
            )

    job = dg.define_asset_job("download_bts", [month], description="Download and load a month.")

    @dg.schedule(
        job=job,
        cron_schedule=f"0 {(nightly.nightly_hour - 1) % 24} * * *",
        execution_timezone=nightly.time_zone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
        description="Asks for the months still missing, an hour before the nightly job.",
    )
    def daily_bts(context: dg.ScheduleEvaluationContext) -> list[dg.RunRequest] | dg.SkipReason:
        missing = map(
            date.isoformat, bts.missing_months(home, context.scheduled_execution_time.date())
        )
        requests = [dg.RunRequest(run_key=key, partition_key=key) for key in missing]
        return requests or dg.SkipReason("It is not enabled, or no month is missing.")

    return dg.Definitions(assets=[month], jobs=[job], schedules=[daily_bts])
