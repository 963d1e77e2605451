"""The assets of the nightly job: raw, then for each task build, check, train, monitor, score
and publish."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import dagster as dg

from offblock.defs import plots
from offblock.defs.failures import explained
from offblock.defs.monitoring import monitor_asset
from offblock.defs.specs import Specs, key
from offblock.ingest.sources import all_services
from offblock.products.task import Outcome, Task
from offblock.quality import audit, checks
from offblock.warehouse import declarations
from offblock.warehouse.connection import records
from offblock.warehouse.run import Run
from offblock.workflows import pipeline
from offblock_expectations.findings import Finding
from offblock_expectations.suites import CONTRACTS, contracts_of

Results = Iterator[dg.MaterializeResult[Any]]
Step = Callable[[Run, dg.AssetExecutionContext], Results]


def raw_assets(specs: Specs) -> dg.AssetsDefinition:
    def step(run: Run, context: dg.AssetExecutionContext) -> Results:
        for name, rows in pipeline.sync(run).items():
            yield _result(f"raw.{name}", {"dagster/row_count": rows})

    feeds = {name: service.table for name, service in all_services().items()}
    feeds["bts"] = "bts_flights"
    own = [
        specs.of_table(table, [f"sources.{n}" for n in feeds if feeds[n] == table.name], "parquet")
        for table in declarations.raw_tables()
    ]
    return _assets("raw", own, step)


def task_assets(specs: Specs, task: Task) -> list[dg.AssetsDefinition]:
    """Each step depends directly on every checked mart, or a failed check would not stop it."""
    checked = [table.qualified for table in checks.contracted(task.name)]
    assets = [_build(specs, task), _checks(task)]
    model, monitors = f"models.{task.name}", f"monitors.{task.name}"
    if not task.has_model:
        return [*assets, monitor_asset(task, checked), _publish(specs, task, [*checked, monitors])]
    parts = task.parts(specs.home)
    for part in parts:
        own = [_model_spec(task, f"{model}.{part}", checked)]
        work = partial(pipeline.train_part, part=part)
        assets.append(_model_step(task, f"train_{part}", own, work))
    trained = [
        _model_spec(task, model, [*checked, *(f"{model}.{part}" for part in parts)]),
        *_written(specs, task, "train", checked),
    ]
    scored = _written(specs, task, "score", [model, monitors, *checked])
    return [
        *assets,
        _model_step(task, "train", trained, pipeline.train),
        monitor_asset(task, [model, *checked]),
        _model_step(task, "score", scored, pipeline.score),
        _publish(specs, task, [*checked, *(".".join(spec.key.path) for spec in scored)]),
    ]


def _assets(name: str, specs: list[dg.AssetSpec], step: Step) -> dg.AssetsDefinition:
    """One step for several assets. It does its whole work, and reports those that were asked."""
    is_partitioned = any(spec.partitions_def for spec in specs)

    @dg.multi_asset(
        name=name,
        specs=specs,
        can_subset=True,
        required_resource_keys={"run"},
        backfill_policy=dg.BackfillPolicy.single_run() if is_partitioned else None,
    )
    def assets(context: dg.AssetExecutionContext) -> Results:
        with explained():
            results = {result.asset_key: result for result in step(context.resources.run, context)}
        for asset_key in context.job_def.asset_layer.asset_graph.toposorted_asset_keys:
            if asset_key in results and asset_key in context.selected_asset_keys:
                yield results[asset_key]

    return assets


def _result(qualified: str, metadata: dict[str, Any]) -> dg.MaterializeResult[Any]:
    return dg.MaterializeResult(asset_key=key(qualified), metadata=metadata)


def _row_counts(run: Run) -> dict[str, dict[str, int]]:
    """Metadata for each table of the work file. A view has none."""
    with run.connect() as con:
        listed = "select schema_name || '.' || table_name as name from duckdb_tables()"
        counts = (f"select '{r['name']}', count(*) from {r['name']}" for r in records(con, listed))
        rows = con.execute(" union all ".join(counts)).fetchall()
    return {name: {"dagster/row_count": count} for name, count in rows}


def _build(specs: Specs, task: Task) -> dg.AssetsDefinition:
    own = specs.of_build(task.name)

    def step(run: Run, context: dg.AssetExecutionContext) -> Results:
        if (seconds := pipeline.build(run, task)) is None:
            return
        counts = _row_counts(run)
        for schema, name in (spec.key.path for spec in own):
            timing = {"seconds": round(seconds.get(name, 0.0), 2)}
            yield _result(f"{schema}.{name}", {**counts.get(f"{schema}.{name}", {}), **timing})

    return _assets(f"build_{task.name}", own, step)


def _model_spec(task: Task, name: str, parents: list[str]) -> dg.AssetSpec:
    return dg.AssetSpec(
        key(name),
        deps=map(key, parents),
        description="The champion, retrained on the labels known at the as-of time.",
        group_name=task.name,
        kinds={"scikitlearn"},
        skippable=True,
    )


def _written(specs: Specs, task: Task, step: str, parents: list[str]) -> list[dg.AssetSpec]:
    own = [table for table in declarations.marts(task.name) if table.written_by == step]
    return [specs.of_table(table, parents, "python", "duckdb") for table in own]


def _model_step(
    task: Task, name: str, own: list[dg.AssetSpec], work: Callable[[Run, Task], Outcome]
) -> dg.AssetsDefinition:
    def step(run: Run, context: dg.AssetExecutionContext) -> Results:
        outcome = work(run, task)
        counts = _row_counts(run)
        note = {"note": outcome.note} if outcome.note else {}
        for qualified in (".".join(spec.key.path) for spec in own):
            metadata = {**counts.get(qualified, {}), **outcome.metrics, **note}
            if qualified == f"models.{task.name}":
                with run.connect() as con:
                    metadata |= plots.of_contests(con, task.name)
            yield _result(qualified, metadata)

    return _assets(f"{name}_{task.name}", own, step)


def _publish(specs: Specs, task: Task, parents: list[str]) -> dg.AssetsDefinition:
    name = f"published.{task.name}"

    def step(run: Run, context: dg.AssetExecutionContext) -> Results:
        pipeline.publish(run, task)
        path = run.home.published_file
        yield _result(name, {"path": dg.MetadataValue.path(path), "bytes": path.stat().st_size})

    spec = dg.AssetSpec(
        key(name),
        deps=map(key, parents),
        description=f"The {task.name} marts as analysts see them, swapped in by atomic rename.",
        group_name=task.name,
        kinds={"duckdb"},
        freshness_policy=specs.nightly,
        skippable=True,
    )
    return _assets(f"publish_{task.name}", [spec], step)


def _checks(task: Task) -> dg.AssetsDefinition:
    descriptions = {**CONTRACTS, audit.CONTRACT: audit.RULE}
    own = [
        dg.AssetCheckSpec(
            name,
            asset=key(table.qualified),
            description=descriptions[name],
            blocking=True,
        )
        for table in checks.contracted(task.name)
        for name in contracts_of(table) + ([audit.CONTRACT] if table.requests else [])
    ]

    @dg.multi_asset_check(
        name=f"check_{task.name}", specs=own, can_subset=True, required_resource_keys={"run"}
    )
    def contracts(context: dg.AssetCheckExecutionContext) -> Iterator[dg.AssetCheckResult]:
        run = context.resources.run
        findings = checks.check(run, task.name)
        docs = checks.docs_folder(run, task.name) / "index.html"
        for spec in own:
            if spec.key in context.selected_asset_check_keys:
                mart = spec.asset_key.path[-1]
                found = [f for f in findings if (f.mart, f.contract) == (mart, spec.name)]
                yield _check_result(spec, found, dg.MetadataValue.path(docs))

    return contracts


def _check_result(
    spec: dg.AssetCheckSpec, findings: list[Finding], docs: dg.MetadataValue[Any]
) -> dg.AssetCheckResult:
    notable = [finding for finding in findings if finding.status != "passed"]
    blocks = any(finding.blocks for finding in notable)
    return dg.AssetCheckResult(
        asset_key=spec.asset_key,
        check_name=spec.name,
        passed=not notable,
        severity=dg.AssetCheckSeverity.ERROR if blocks else dg.AssetCheckSeverity.WARN,
        description="\n".join(map(str, notable)) or None,
        metadata={
            "rules": len(findings),
            "crashed": any(finding.status == "crashed" for finding in findings),
            "data docs": docs,
        },
    )
