"""How the last runs went, and what is published."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from offblock.base import clock
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.records import lock, runlog
from offblock.warehouse.connection import records
from offblock.warehouse.published import open_published
from offblock.workflows.health import Line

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
    for task, note in _earlier_failures(entries).items():
        yield Line(task, "failed", note, True)
    nightly = _last_night(entries)
    # A run at a time that the user named is a look into the past, not a schedule to keep.
    if nightly and (as_of or not nightly.is_as_of_given):
        age = (as_of or clock.now()) - datetime.fromisoformat(nightly.as_of)
        if age > MISSED_AFTER:
            hours = age // timedelta(hours=1)
            yield Line(
                "schedule", "missed", f"The last run was {hours:,} hours ago. {IF_MISSED}", True
            )
    yield from _published(home, is_expected=any(entry.finished_at for entry in entries))


def failures(entries: Sequence[runlog.Entry]) -> list[tuple[str, str]]:
    """Each task that failed in the last run or in the last night, with the cause."""
    return [*entries[0].failures.items(), *_earlier_failures(entries).items()] if entries else []


def interruption(home: Home, entry: runlog.Entry) -> str | None:
    """What to say of the last run, if its process died."""
    if entry.finished_at or lock.holder(home):
        return None
    return f"{_named(entry)} never finished. Run it again."


def _last_night(entries: Sequence[runlog.Entry]) -> runlog.Entry | None:
    return next((entry for entry in entries if entry.command != "build"), None)


def _earlier_failures(entries: Sequence[runlog.Entry]) -> dict[str, str]:
    """A build since the last night mends none of its failures."""
    if (night := _last_night(entries)) is None or night is entries[0]:
        return {}
    return {task: f"In the last nightly run: {note}" for task, note in night.failures.items()}


def _named(entry: runlog.Entry) -> str:
    return f"`offblock {entry.command}` as of {entry.as_of}"


def _last_run(home: Home, entry: runlog.Entry) -> Iterator[Line]:
    if entry.finished_at:
        detail = f"{_named(entry)}, finished {entry.finished_at}"
        yield Line("last run", "failed" if entry.failures else "ok", detail, bool(entry.failures))
    elif cause := interruption(home, entry):
        yield Line("last run", "interrupted", cause, True)
    else:
        yield Line("last run", "running", lock.holder(home) or _named(entry))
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
