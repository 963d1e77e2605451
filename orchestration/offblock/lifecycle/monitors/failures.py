"""A failed nightly run is an alert too, open until that task next succeeds."""

from functools import partial
from typing import TYPE_CHECKING

from offblock.lifecycle.monitors import alerts, webhook
from offblock.lifecycle.monitors.base import Topic, Trouble
from offblock.records import runlog

if TYPE_CHECKING:
    from offblock.warehouse.run import Run

TOPIC = Topic("run", "", "nightly run")
ADVICE = "The last good version stays published. `offblock status` has the details."
LONGEST_CAUSE = 500


def report(run: "Run", crash: BaseException | None = None) -> None:
    """Record how each task of a run ended, then deliver all that waits for the webhook."""
    entry = runlog.find(run.home, run.run_id)
    results = dict(entry.tasks) if entry else {}
    if crash and not (entry and entry.failures):
        results["core"] = {"status": "failed", "note": str(crash) or type(crash).__name__}
    for task, result in results.items():
        cause = result["note"][:LONGEST_CAUSE]
        trouble = Trouble(run.as_of.date(), f"The nightly run failed for {task}. {cause}", ADVICE)
        troubles = {TOPIC: trouble} if result["status"] == "failed" else {}
        tell = partial(webhook.queue, run.home)
        alerts.reconcile(run.home, task, run.as_of, troubles, TOPIC.__eq__, tell)
    if fault := webhook.deliver(run.home):
        run.say(f"{fault} {len(webhook.waiting(run.home))} messages wait for the next run.")
