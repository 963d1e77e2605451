"""BTS's on-time zips as an asset with a partition for each month."""

from collections.abc import Iterator
from datetime import date
from typing import Any

import dagster as dg

from offblock.base import settings
from offblock.base.home import Home
from offblock.defs.failures import explained
from offblock.ingest import bts


def build(home: Home) -> dg.Definitions:
    nightly = settings.load(home)

    @dg.asset(
        key=["sources", "bts"],
        description="A month of US on-time data. Off until `[bts]` is enabled in the settings.",
        partitions_def=dg.MonthlyPartitionsDefinition(bts.FIRST_MONTH.isoformat()),
        group_name="sources",
        kinds={"python"},
        metadata={"terms": "US government work, public domain.", "feeds": "raw.bts_flights"},
        output_required=False,
    )
    def month(context: dg.AssetExecutionContext) -> Iterator[dg.MaterializeResult[Any]]:
        with explained():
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
