"""Makes each step of the night a Dagster asset definition, and its report Dagster's events."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import dagster as dg

from offblock.base.errors import OffblockError
from offblock.defs import event_log
from offblock.defs.history import forget_old_runs
from offblock.defs.specs import Specs, key, name_of
from offblock.products.task import Metadata
from offblock.quality import checks
from offblock.warehouse.run import Run
from offblock.workflows import night
from offblock.workflows.reports import Report, Selection
from offblock.workflows.steps import Step
from offblock_expectations.findings import Finding
from offblock_expectations.suites import CONTRACTS


def op_name(step: Step) -> str:
    return f"{step.name}_{step.task}".removesuffix("_")


def define(step: Step, specs: Specs, priority: int | None) -> dg.AssetsDefinition:
    check_specs = [specs.of_check(step, check) for check in step.checks]
    options: dict[str, Any] = {
        "name": op_name(step),
        "can_subset": True,
        "required_resource_keys": {"run"},
        "op_tags": {} if priority is None else {"dagster/priority": priority},
    }

    def make(context: dg.AssetExecutionContext) -> Iterator[Any]:
        yield from _perform(step, context, frozenset(map(name_of, context.selected_asset_keys)))

    def check(context: dg.AssetCheckExecutionContext) -> Iterator[dg.AssetCheckResult]:
        yield from _perform(step, context, frozenset())

    if not step.assets:
        return dg.multi_asset_check(specs=check_specs, **options)(check)
    own = [specs.of_asset(step, asset) for asset in step.assets]
    return dg.multi_asset(specs=own, check_specs=check_specs, **options)(make)


def _perform(step: Step, context: Any, assets: frozenset[str]) -> Iterator[Any]:
    run: Run = context.resources.run
    selected = frozenset((name_of(k.asset_key), k.name) for k in context.selected_asset_check_keys)
    wanted = Selection(assets, selected)
    try:
        report = night.perform(run, step, wanted)
    except OffblockError as error:
        raise dg.Failure(str(error), allow_retries=False) from None
    if step.name == "housekeeping":
        forget_old_runs(context.instance)
    if report.skipped:
        context.log.info(f"{step.task} is skipped. {report.skipped}")
        note = {"skipped": report.skipped}
        context.log_event(dg.AssetObservation(key(f"published.{step.task}"), metadata=note))
        return
    with event_log.kept_open(context.instance):
        yield from _events(step, context, wanted, report)
    if report.failure:
        raise dg.Failure(report.failure, allow_retries=False)


def _events(step: Step, context: Any, wanted: Selection, report: Report) -> Iterator[Any]:
    run, assets = context.resources.run, wanted.assets
    # What had to be made on the way, although it was not selected.
    for name in report.assets.keys() - assets:
        context.log_event(dg.AssetMaterialization(key(name), metadata=_shown(run, name, report)))
    for name in (
        asset.name for asset in step.assets if asset.name in assets & report.assets.keys()
    ):
        yield dg.MaterializeResult(asset_key=key(name), metadata=_shown(run, name, report))

    by_check = defaultdict[tuple[str, str], list[Finding]](list)
    for finding in report.findings:
        by_check[finding.table, checks.check_name(finding)].append(finding)
    for (asset, name), findings in by_check.items():
        if (asset, name) in wanted.checks:
            yield _check_result(run, step, asset, name, findings)


def _shown(run: Run, name: str, report: Report) -> Metadata:
    shown: Metadata = {"as of": f"{run.as_of:%Y-%m-%d %H:%M:%S} UTC"}
    for title, value in report.assets[name].items():
        if callable(value):
            value = (markdown := value()) and dg.MetadataValue.md(markdown)
        if title == "rows":
            shown["dagster/row_count"] = value
        elif title == "columns":
            shown["dagster/column_schema"] = _schema(run, name, dict(value))
        else:
            shown[title] = value
    return {title: value for title, value in shown.items() if value is not None and value != ""}


def _schema(run: Run, name: str, types: Mapping[str, str]) -> dg.TableSchema:
    table = run.project.tables.get(name)
    described = {column.name: column.description for column in table.columns} if table else {}
    columns = (
        dg.TableColumn(each, kind.lower(), described.get(each)) for each, kind in types.items()
    )
    return dg.TableSchema(list(columns))


def _check_result(
    run: Run, step: Step, asset: str, name: str, findings: list[Finding]
) -> dg.AssetCheckResult:
    notable = [finding for finding in findings if finding.status != "passed"]
    blocks = any(finding.blocks for finding in notable)
    metadata: Metadata = {"crashed": any(finding.status == "crashed" for finding in findings)}
    if name in CONTRACTS and step.name == "check":
        docs = checks.docs_folder(run, step.task) / "index.html"
        metadata |= {"rules": len(findings), "data docs": docs}
    said = map(str, notable) if notable else (f.detail for f in findings if f.detail)
    return dg.AssetCheckResult(
        asset_key=key(asset),
        check_name=name,
        passed=not notable,
        severity=dg.AssetCheckSeverity.ERROR if blocks else dg.AssetCheckSeverity.WARN,
        description="\n".join(said) or None,
        metadata=metadata,
    )
