"""Describes the warehouse's tables to Dagster, from the dbt manifest and the declarations."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

import dagster as dg

from offblock.base import settings
from offblock.base.home import Home
from offblock.products.task import CORE
from offblock.warehouse import dbt, declarations
from offblock_expectations.declarations import Table

# Earlier days are built like any other. They only have no partition to show in the UI.
FIRST_PARTITION = "2013-01-01"
NOT_ASSETS = ("control.", "reference.")
HOURS_ALLOWED_FOR_A_NIGHT = 3


def key(qualified: str) -> dg.AssetKey:
    return dg.AssetKey(qualified.split("."))


@dataclass(frozen=True)
class Specs:
    home: Home

    @cached_property
    def settings(self) -> settings.Settings:
        return settings.load(self.home)

    @cached_property
    def daily(self) -> dg.DailyPartitionsDefinition:
        return dg.DailyPartitionsDefinition(
            FIRST_PARTITION, timezone=self.settings.time_zone, end_offset=1
        )

    @cached_property
    def nightly(self) -> dg.FreshnessPolicy:
        deadline = (self.settings.nightly_hour + HOURS_ALLOWED_FOR_A_NIGHT) % 24
        return dg.FreshnessPolicy.cron(
            f"0 {deadline} * * *", timedelta(hours=24), self.settings.time_zone
        )

    def of_table(self, table: Table, parents: list[str], *kinds: str) -> dg.AssetSpec:
        columns = [dg.TableColumn(c.name, c.data_type, c.description) for c in table.columns]
        return dg.AssetSpec(
            key(table.qualified),
            deps=[key(name) for name in dict.fromkeys(parents) if not name.startswith(NOT_ASSETS)],
            description=table.description,
            group_name="raw" if table.schema == "raw" else table.task,
            kinds=set(kinds),
            metadata={"dagster/column_schema": dg.TableSchema(columns)} if columns else {},
            partitions_def=self.daily if table.by_day else None,
            freshness_policy=self.nightly if table.schema == "marts" else None,
            skippable=True,
        )

    def of_build(self, task: str) -> list[dg.AssetSpec]:
        """The task's dbt models, and the tables that it writes for them to read."""
        models = [model for model in dbt.models(self.home).values() if model.task == task]
        planned = [table for table in declarations.marts(task) if table.written_by == "plan"]
        declared = declarations.tables()
        # A model reads the predictions of earlier nights, which is no dependency within a night.
        later = {name for name, t in declared.items() if t.written_by not in (None, "plan")}
        parents = {m.qualified: [p for p in m.parents if p not in later] for m in models}
        # A task starts only once `core` is published. Were it skipped any sooner, a failure of
        # `core` would leave Dagster waiting for ever on a step that is both skipped and abandoned.
        for own in parents.values():
            if task != CORE and parents.keys().isdisjoint(own):
                own.append(f"published.{CORE}")
        return [
            *(self.of_table(declared[name], own, "dbt", "duckdb") for name, own in parents.items()),
            *(self.of_table(table, [], "python", "duckdb") for table in planned),
        ]
