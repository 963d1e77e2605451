"""How the last runs went, and what is published."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from offblock import clock, runlog
from offblock.errors import OffblockError
from offblock.health import Line
from offblock.home import Home
from offblock.warehouse import lock
from offblock.warehouse.connection import records
from offblock.warehouse.published import open_published

MISSED_AFTER = timedelta(hours=27)
IF_MISSED = "Run `offblock run`, and check that the scheduler is up."


def lines(home: Home, as_of: datetime | None) -> Iterator[Line]:
    entries = runlog.recent(home)
    if not entries:
        yield Line(
            "runs", "none", f"Nothing has run in {home.root}. `offblock run` is the nightly job."
        )
    else:
        yield from _last_run(home, entries[0])
    nightly = next((entry for entry in entries if entry.command != "build"), None)
    if nightly and nightly is not entries[0]:
        for task, note in nightly.failures.items():
            yield Line(task, "failed", f"In the last nightly run: {note}", True)
    # A run at a time that the user named is a look into the past, not a schedule to keep.
    if nightly and (as_of or not nightly.is_as_of_given):
        age = (as_of or clock.now()) - datetime.fromisoformat(nightly.as_of)
        if age > MISSED_AFTER:
            hours = age // timedelta(hours=1)
            yield Line(
                "schedule", "missed", f"The last run was {hours:,} hours ago. {IF_MISSED}", True
            )
    yield from _published(home, is_expected=any(entry.finished_at for entry in entries))


def _last_run(home: Home, entry: runlog.Entry) -> Iterator[Line]:
    what = f"`offblock {entry.command}` as of {entry.as_of}"
    if entry.finished_at:
        state = "failed" if entry.failures else "ok"
        yield Line("last run", state, f"{what}, finished {entry.finished_at}", bool(entry.failures))
    elif holder := lock.holder(home):
        yield Line("last run", "running", holder)
    else:
        yield Line("last run", "interrupted", f"{what} never finished. Run it again.", True)
    for task, result in entry.tasks.items():
        is_problem = result["status"] in ("failed", "degraded")
        yield Line(task, result["status"], result["note"], is_problem)
        for finding in entry.findings.get(task, []):
            yield Line(f"{task} check", finding["status"], f"{finding['mart']}: {finding['rule']}")


def _published(home: Home, is_expected: bool) -> Iterator[Line]:
    try:
        with open_published(home) as con:
            builds = records(con, "from marts.builds where status != 'skipped' order by task")
    except OffblockError as error:
        yield Line("published", "missing", str(error), is_expected)
        return
    ages = ", ".join(f"{row['task']} as of {clock.iso(row['as_of_at'])}" for row in builds)
    yield Line("published", "ok", f"{home.published_file}: {ages}")
