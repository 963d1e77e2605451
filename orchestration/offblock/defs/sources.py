"""Each source as an asset. A sensor polls it, since a run takes too long to start."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import dagster as dg

from offblock.base import clock, code_version, settings
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.defs import bts, liveness
from offblock.defs.history import FINISHED
from offblock.ingest import config, poll_state, polling
from offblock.ingest.client.service import Service
from offblock.ingest.sources import all_services
from offblock.records import ledger, lock

# Dagster gives a tick 60 seconds, and a pull can take 30.
SECONDS_TO_START_PULLS = 10
# The event log hears of a source this often, not of every poll.
REPORT_EVERY = timedelta(hours=1)
CATCH_UP_TAG = "offblock/catch_up"
MOST_TRIES_A_DAY = 3


def build(home: Home) -> dg.Definitions:
    parts = [_source(home, service) for service in all_services().values()]
    return dg.Definitions.merge(
        *parts, dg.Definitions(sensors=[_catch_up(home), liveness.dead_runs])
    )


def report_collected(home: Home, instance: dg.DagsterInstance) -> None:
    """Tell Dagster of what commands and the nightly run have fetched, outside the sources' jobs."""
    with suppress(OffblockError):  # A fault in the settings fails the task that meets it.
        for source in config.enabled(home):
            key, state = dg.AssetKey(["sources", source.name]), poll_state.read(home, source.name)
            pulled = [past.last_at for past in state.attempts.values() if not past.is_problem]
            told = instance.get_latest_materialization_event(key)
            if pulled and (not told or told.timestamp < max(pulled).timestamp()):
                shown = {"last pulled": clock.iso(max(pulled))}
                instance.report_runless_asset_event(dg.AssetMaterialization(key, metadata=shown))
        bts.report_loaded(home, instance)


def _find(home: Home, name: str) -> config.Source | None:
    """Read each time, so that a change in the settings needs no restart."""
    return next((source for source in config.enabled(home) if source.name == name), None)


def _source(home: Home, service: Service[Any]) -> dg.Definitions:
    name, key = service.name, dg.AssetKey(["sources", service.name])
    source, nightly = _find(home, name), settings.load(home)
    period = service.period(source.options if source else service.settings_model())

    described = f"{service.title} Replies are stored as received."
    metadata = {"terms": service.terms}

    @dg.asset(
        key=key,
        description=described,
        group_name="sources",
        kinds={"python"},
        metadata=metadata,
        freshness_policy=dg.FreshnessPolicy.time_window(
            polling.longest_silence(period) + 2 * REPORT_EVERY
        ),
        output_required=False,
    )
    def asset(context: dg.AssetExecutionContext) -> Any:
        if current := _find(home, name):
            with liveness.alive(context.instance, context.run.run_id):
                polling.poll(current)
            attempts = poll_state.read(home, name).attempts
            if faults := [f"{k}: {past.note}" for k, past in attempts.items() if past.is_problem]:
                raise dg.Failure("\n".join(faults), allow_retries=False)
            yield dg.MaterializeResult(metadata={"subjects": len(attempts)})

    job = dg.define_asset_job(f"pull_{name}", [key], description=f"Pull what is due from {name}.")

    @dg.schedule(
        name=f"daily_{name}",
        job=job,
        cron_schedule=f"30 {(nightly.nightly_hour - 1) % 24} * * *",
        execution_timezone=nightly.time_zone,
        default_status=dg.DefaultScheduleStatus.RUNNING,
        description="Catches up before the nightly job, and fails if a pull is incomplete.",
    )
    def schedule() -> dg.RunRequest | dg.SkipReason:
        return dg.RunRequest() if _find(home, name) else dg.SkipReason("It is not enabled.")

    @dg.sensor(
        name=f"poll_{name}",
        minimum_interval_seconds=int(min(period.total_seconds(), 60)),
        default_status=dg.DefaultSensorStatus.RUNNING,
        description=f"Pulls what is due from {name}, without starting a run.",
    )
    def sensor(context: dg.SensorEvaluationContext) -> dg.SensorResult | dg.SkipReason:
        if not (current := _find(home, name)):
            return dg.SkipReason("It is not enabled.")
        results = polling.poll(current, SECONDS_TO_START_PULLS)
        summary = " ".join(f"{r.subject}: {r.outcome}. {r.note}".strip() for r in results)
        is_reported = context.cursor and (
            clock.now() - datetime.fromisoformat(context.cursor) < REPORT_EVERY
        )
        if is_reported or all(result.is_problem for result in results):
            return dg.SkipReason(summary or "Nothing is due.")
        event = dg.AssetMaterialization(key, metadata={"pulls": summary})
        return dg.SensorResult(asset_events=[event], cursor=clock.iso(clock.now()))

    if not source:
        off = bts.switched_off(name, f"sources.{name}", described, metadata)
        return dg.Definitions(assets=[off], sensors=[sensor])
    return dg.Definitions(assets=[asset], jobs=[job], schedules=[schedule], sensors=[sensor])


def _catch_up(home: Home) -> dg.SensorDefinition:
    @dg.sensor(
        job_name="nightly",
        minimum_interval_seconds=60,
        default_status=dg.DefaultSensorStatus.RUNNING,
        description="Runs the nightly job after the first pull or an upgrade, and a missed night.",
    )
    def catch_up(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
        now, sources = clock.now(), config.enabled(home)
        if not sources or not all(map(polling.has_tried_everything, sources)):
            return dg.SkipReason("There is no source, or the first pulls are under way.")
        last = ledger.last_night(home)
        if (
            last
            and last.finished_at
            and last.code_version == code_version.of_night()
            and now - datetime.fromisoformat(last.as_of) < ledger.MISSED_AFTER
        ):
            return dg.SkipReason("No night was missed.")
        if holder := lock.holder(home):
            return dg.SkipReason(f"Waiting for {holder}.")
        day = f"{now.astimezone(ZoneInfo(settings.load(home).time_zone)):%Y-%m-%d}"
        # Dagster runs a key once, so each try waits for the one before, and the tries run out.
        tags = {CATCH_UP_TAG: day}
        ended = context.instance.get_runs_count(dg.RunsFilter(statuses=FINISHED, tags=tags))
        key = f"{day} try {min(ended + 1, MOST_TRIES_A_DAY)}"
        return dg.RunRequest(run_key=key, tags=tags)

    return catch_up
