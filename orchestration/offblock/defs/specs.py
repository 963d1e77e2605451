"""Describes the steps' assets and checks to Dagster. Those of dbt come from dagster-dbt."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import timedelta
from functools import cache, cached_property
from typing import Any

import dagster as dg
from dagster_dbt import DagsterDbtTranslator, dbt_assets

from offblock.base import settings
from offblock.base.home import Home
from offblock.ingest.sources import all_services
from offblock.products.task import Asset, all_tasks
from offblock.warehouse import dbt
from offblock.warehouse.dbt import Parsed
from offblock.warehouse.project import Project
from offblock.workflows.steps import Check, Step

HOURS_ALLOWED_FOR_A_NIGHT = 3
SCOPED = "It holds only the days last rebuilt, on their way into a growing table."
FILES = {
    "bts_flights": "flights",
    "movements": "flights",
    "metars": "weather",
    "hourly_weather": "weather",
    "flight_days": "bookings",
    "booking_curves": "bookings",
}
KINDS = {"models": {"scikitlearn"}, "raw": {"parquet", "duckdb"}, "maintenance": {"python"}}


def key(name: str) -> dg.AssetKey:
    return dg.AssetKey(name.split("."))


def name_of(asset: dg.AssetKey) -> str:
    return ".".join(asset.path)


class Translator(DagsterDbtTranslator):
    def get_asset_key(self, dbt_resource_props: Mapping[str, Any]) -> dg.AssetKey:
        table = dbt_resource_props.get("alias") or dbt_resource_props["name"]
        return dg.AssetKey([dbt_resource_props["schema"], table])


@cache
def _from_dbt(parsed: Parsed) -> dg.AssetsDefinition:
    """The whole project as dagster-dbt sees it. Its specs are then dealt out among the steps."""

    @dbt_assets(manifest=dbt.manifest(parsed), dagster_dbt_translator=Translator())
    def everything() -> Iterator[Any]:
        yield from ()

    return everything


@dataclass(frozen=True)
class Specs:
    home: Home
    project: Project

    @cached_property
    def settings(self) -> settings.Settings:
        return settings.load(self.home)

    @cached_property
    def nightly(self) -> dg.FreshnessPolicy:
        deadline = (self.settings.nightly_hour + HOURS_ALLOWED_FOR_A_NIGHT) % 24
        return dg.FreshnessPolicy.cron(
            f"0 {deadline} * * *", timedelta(hours=24), self.settings.time_zone
        )

    def of_asset(self, step: Step, asset: Asset) -> dg.AssetSpec:
        schema = asset.name.partition(".")[0]
        if node := self.project.nodes.get(asset.name):
            spec = _from_dbt(self.project.parsed(node)).get_asset_spec(key(asset.name))
            notes = [SCOPED] * node.is_scoped + [f"From `{node.file}`."] * bool(node.file)
            described, _, sql = (spec.description or "").partition("#### Raw SQL:")
            shown = f"#### SQL{sql}" if node.materialized != "seed" else ""
            spec = spec.replace_attributes(
                description=f"{' '.join([described.strip(), *notes])}\n\n{shown}",
                code_version=node.code,
            )
        else:
            spec = self._of_python(step, asset)
        return spec.replace_attributes(
            deps=map(key, self._reads(step, asset)),
            group_name=step.task or "maintenance",
            freshness_policy=self.nightly if schema in ("marts", "published") else None,
            skippable=True,
        )

    def of_check(self, step: Step, check: Check) -> dg.AssetCheckSpec:
        """A task's contracts wait for the tasks that it reads to be published.

        That holds its training and publishing behind theirs, with no edge in the lineage.
        """
        test, metadata, waits_for = check.test, {}, set[str]()
        if test:
            found = _from_dbt(self.project.parsed(test)).check_specs
            metadata = next((dict(s.metadata) for s in found if s.name == test.name), {})
            waits_for = set(self._reads(step, Asset(check.asset, test.parents)))
        elif step.name == "check":
            waits_for = {f"published.{task}" for task in self.project.upstream_tasks(step.task)}
        return dg.AssetCheckSpec(
            check.name,
            asset=key(check.asset),
            description=check.description or (f"A dbt test. {test.file}" if test else None),
            additional_deps=map(key, sorted(waits_for - {check.asset})),
            blocking=check.is_blocking,
            metadata=metadata,
        )

    def _of_python(self, step: Step, asset: Asset) -> dg.AssetSpec:
        table = self.project.tables.get(asset.table or asset.name)
        columns = (
            [dg.TableColumn(c.name, c.data_type, c.description) for c in table.columns]
            if table
            else []
        )
        described = asset.description or (table.description if table else "")
        return dg.AssetSpec(
            key(asset.name),
            description=f"{described}\n\nSource: {self._source(step, asset)}.",
            kinds=KINDS.get(asset.name.partition(".")[0], {"python", "duckdb"}),
            metadata={"dagster/column_schema": dg.TableSchema(columns)} if columns else {},
        )

    def _source(self, step: Step, asset: Asset) -> str:
        schema, _, name = asset.name.partition(".")
        if schema == "raw":
            feeds = [f"`{source}`" for source in _feeds(name)]
            files = [f"files added by `offblock load {FILES[name]}`"] if name in FILES else []
            return ", ".join([*files, *feeds])
        if step.name in ("publish", "housekeeping"):
            return "the Python package `offblock.workflows`"
        return f"the Python package `offblock.products.{step.task}`"

    def _reads(self, step: Step, asset: Asset) -> Iterable[str]:
        """The control tables are a run's parameters, not data, and are left out of the lineage."""
        schema, _, name = asset.name.partition(".")
        reads = [f"sources.{source}" for source in _feeds(name)] if schema == "raw" else []
        # A model reads the predictions of earlier runs, not those that this run will issue.
        task = all_tasks().get(step.task)
        earlier = (
            {each.table: each.name for each in task.inputs} if task and step.name == "build" else {}
        )
        for read in (each for each in asset.reads if not each.startswith("control.")):
            reads.append(earlier.get(read, read))
            table = self.project.tables.get(read)
            if step.is_modelling and table and table.requests:
                reads += [added.qualified for added in self.project.user_features(step.task)]
        return dict.fromkeys(reads)


def _feeds(raw_table: str) -> list[str]:
    """The sources whose replies fill a raw table. Every service's pulls are listed in `pulls`."""
    polled = [
        name for name, service in all_services().items() if raw_table in (service.table, "pulls")
    ]
    return polled + ["bts"] * (raw_table == "bts_flights")
