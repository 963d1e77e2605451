"""The assets of the nightly job, its schedule, and the jobs that do part of it."""

from collections.abc import Sequence

import dagster as dg

from offblock.base import cluster
from offblock.base.home import Home
from offblock.defs import assets, user_definitions
from offblock.defs.resources import run_resource
from offblock.defs.specs import Specs, key
from offblock.warehouse import user_project
from offblock.warehouse.project import PROJECT
from offblock.workflows.steps import Step, all_steps

BACKFILL = "Rebuild the days from `first_day` to `last_day` from the records, as one run."


class Nightly:
    """A home's steps as Dagster assets, with the user's own beside them."""

    def __init__(self, home: Home) -> None:
        self.home, project = home, user_project.load(home)
        self.specs, self.steps = Specs(home, project), all_steps(home, project)
        self._is_cluster = cluster.is_enabled(home)
        # One process takes the steps in their order. The user's, at 0, precede only housekeeping.
        # That must come last: if the last step fails,
        # Dagster waits for ever on any step that is both skipped and abandoned.
        priorities = [*range(len(self.steps) - 1, 0, -1), -1]
        own = [
            assets.define(step, self.specs, None if self._is_cluster else priority)
            for step, priority in zip(self.steps, priorities, strict=True)
        ]
        self.own = dg.Definitions(
            assets=[each for each in own if each.keys],
            asset_checks=[each for each in own if not each.keys],
            resources={"run": run_resource(home)},
            executor=self._executor(),
        )
        self.users = user_definitions.load(home, self.own)

    def selection(self, task: str | None = None, *, with_models: bool) -> dg.AssetSelection:
        """One task's assets and checks, or those of all."""
        steps: Sequence[Step] = [
            step
            for step in self.steps
            if task in (None, step.task) and (with_models or not step.is_modelling)
        ]
        names = [key(asset.name) for step in steps for asset in step.assets]
        checks = [dg.AssetCheckKey(key(c.asset), c.name) for step in steps for c in step.checks]
        own = dg.AssetSelection.assets(*names).without_checks() | dg.AssetSelection.checks(*checks)
        return own | user_definitions.selection(self.users) if task in (None, PROJECT) else own

    def job(self, name: str, selection: dg.AssetSelection | None = None) -> dg.Definitions:
        description, config = {
            "nightly": ("Collect, build, check, train, monitor, score and publish.", {}),
            "build": ("Build, check and publish the marts, with no training.", {}),
            "backfill": (BACKFILL, {"first_day": "YYYY-MM-DD", "last_day": "YYYY-MM-DD"}),
        }[name]
        job = dg.define_asset_job(
            name,
            selection or self.selection(with_models=name == "nightly"),
            config={"resources": {"run": {"config": config}}} if config else None,
            description=description,
        )
        return dg.Definitions(jobs=[job])

    def definitions(self) -> dg.Definitions:
        schedule = dg.ScheduleDefinition(
            "every_night",
            job_name="nightly",
            cron_schedule=f"0 {self.specs.settings.nightly_hour} * * *",
            execution_timezone=self.specs.settings.time_zone,
            default_status=dg.DefaultScheduleStatus.RUNNING,
            description="Runs the nightly job as of the moment that it starts.",
        )
        jobs = map(self.job, ("nightly", "build", "backfill"))
        return dg.Definitions.merge(
            self.own, self.users, *jobs, dg.Definitions(schedules=[schedule])
        )

    def _executor(self) -> dg.ExecutorDefinition:
        if not self._is_cluster:
            return dg.in_process_executor
        from offblock.defs.cluster import cluster_executor

        return cluster_executor
