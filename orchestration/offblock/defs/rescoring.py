"""The job that refreshes the delay board, and its schedule."""

from collections.abc import Callable
from typing import Any

import dagster as dg

from offblock.base import clock, settings
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.console.output import WARNING
from offblock.defs import liveness
from offblock.lifecycle.models import registry
from offblock.records import ledger, lock
from offblock.warehouse import declarations
from offblock.warehouse.run import Run
from offblock.workflows import delivering
from offblock_expectations.suites import contracts_of

UNFINISHED = [
    dg.DagsterRunStatus.QUEUED,
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
]


def job(home: Home, say: Callable[[str], None] = lambda message: None) -> dg.JobDefinition:
    @dg.op(
        description="Scores the board again, with the champion as it is.",
        config_schema={"as_of": dg.Field(str, default_value="", description="Empty means now.")},
    )
    def refresh_board(context: dg.OpExecutionContext) -> str:
        from offblock.products.delay.board import CHECKED
        from offblock.products.delay.rescore import rescore

        as_of = clock.parse_as_of(settings.given_as_of(home, context.op_config["as_of"]))
        try:
            with liveness.alive(context.instance, context.run_id):
                note, published = rescore(home, as_of, say)
        except OffblockError as error:
            raise dg.Failure(str(error), allow_retries=False) from None
        for name, rows in published.items():
            shown = {"as of": f"{as_of:%Y-%m-%d %H:%M:%S} UTC", "note": f"Rescored. {note}"}
            metadata: dict[str, Any] = {"dagster/row_count": rows, **shown}
            context.log_event(dg.AssetMaterialization(name.split("."), metadata=metadata))
        # It would have raised if one of these had failed.
        for table in (declarations.tables()[name] for name in CHECKED if name in published):
            for contract in contracts_of(table):
                key = dg.AssetKey(table.qualified.split("."))
                result: Any = dg.AssetCheckEvaluation(key, contract, passed=True)
                context.log_event(result)
        if published:
            marts = [name.removeprefix("marts.") for name in published]
            for fault in delivering.deliver(Run(home, as_of, say=say), marts):
                context.log.warning(fault)
                say(f"{WARNING}{fault}")
        context.log.info(note)
        return note

    @dg.job(
        description="Refresh the delay board, with no training.",
        executor_def=dg.in_process_executor,
    )
    def rescore() -> None:
        refresh_board()

    return rescore


def build(home: Home) -> dg.Definitions:
    @dg.schedule(
        job_name="rescore",
        cron_schedule="*/15 * * * *",
        default_status=dg.DefaultScheduleStatus.RUNNING,
        description="Skips its turn while anything else is writing or waiting to.",
    )
    def every_15_minutes(context: dg.ScheduleEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        last = ledger.last_night(home)
        if not registry.champions(home, "delay") or (last and last.is_as_of_given):
            return dg.SkipReason("This home has no live board.")
        if holder := lock.holder(home):
            return dg.SkipReason(f"Giving way to {holder}.")
        if context.instance.get_runs_count(dg.RunsFilter(statuses=UNFINISHED)):
            return dg.SkipReason("Another run is about to start.")
        return dg.RunRequest()

    return dg.Definitions(jobs=[job(home)], schedules=[every_15_minutes])
