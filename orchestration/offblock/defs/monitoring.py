"""A task's monitors as one asset, with a check for each. An alert warns, and blocks nothing."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from offblock.defs import plots
from offblock.defs.failures import explained
from offblock.defs.specs import key
from offblock.lifecycle.monitors import alerts
from offblock.lifecycle.monitors.base import MONITORS, monitors_of
from offblock.products.task import Task
from offblock.workflows import pipeline


def monitor_asset(task: Task, parents: list[str]) -> dg.AssetsDefinition:
    asset = key(f"monitors.{task.name}")
    spec = dg.AssetSpec(
        asset,
        deps=map(key, parents),
        description="This task's rows of marts.monitor_readings and marts.alerts.",
        group_name=task.name,
        kinds={"python", "duckdb"},
        skippable=True,
    )
    checks = [
        dg.AssetCheckSpec(name, asset=asset, description=MONITORS[name])
        for name in monitors_of(task.name)
    ]

    @dg.multi_asset(
        name=f"monitor_{task.name}",
        specs=[spec],
        check_specs=checks,
        required_resource_keys={"run"},
    )
    def monitors(context: dg.AssetExecutionContext) -> Iterator[Any]:
        run = context.resources.run
        with explained():
            signals = pipeline.monitor(run, task)
        opened = alerts.still_open(run.home, task.name)
        metadata = {"open alerts": len(opened), **plots.of_signals(signals)}
        yield dg.MaterializeResult(asset_key=asset, metadata=metadata)
        for check in checks:
            own = [
                alert
                for alert in opened
                if check.name == alert.monitor
                or (alert.monitor == "monitor" and check.name in alert.subject)
            ]
            watched = [s for s in signals if s.topic.monitor == check.name]
            yield dg.AssetCheckResult(
                asset_key=asset,
                check_name=check.name,
                passed=not own,
                severity=dg.AssetCheckSeverity.WARN,
                description="\n".join(f"{alert.message} {alert.advice}" for alert in own) or None,
                metadata={
                    "measures": sum(len(r) > 0 for s in watched for r in s.readings.values())
                },
            )

    return monitors
