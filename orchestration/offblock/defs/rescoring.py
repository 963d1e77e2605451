"""The job that refreshes the delay board, and its schedule."""

import dagster as dg

from offblock.base import clock
from offblock.base.home import Home
from offblock.lifecycle.models import registry
from offblock.records import lock, runlog

UNFINISHED = [
    dg.DagsterRunStatus.QUEUED,
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
]


def build(home: Home) -> dg.Definitions:
    @dg.op(description="Scores the board again as of now, with the champion as it is.")
    def refresh_board(context: dg.OpExecutionContext) -> None:
        from offblock.products.delay.rescore import rescore

        context.log.info(rescore(home, clock.parse_as_of(None)))

    @dg.job(
        description="Refresh the delay board, with no training.",
        executor_def=dg.in_process_executor,
    )
    def rescore() -> None:
        refresh_board()

    @dg.schedule(
        job=rescore,
        cron_schedule="*/15 * * * *",
        default_status=dg.DefaultScheduleStatus.RUNNING,
        description="Skips its turn while anything else is writing or waiting to.",
    )
    def every_15_minutes(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        last = next(iter(runlog.recent(home, 1)), None)
        if not registry.champions(home, "delay") or (last and last.is_as_of_given):
            return dg.SkipReason("This home has no live board.")
        if holder := lock.holder(home):
            return dg.SkipReason(f"Giving way to {holder}.")
        if context.instance.get_runs_count(dg.RunsFilter(statuses=UNFINISHED)):
            return dg.SkipReason("Another run is about to start.")
        return dg.RunRequest()

    return dg.Definitions(jobs=[rescore], schedules=[every_15_minutes])
