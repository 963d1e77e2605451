"""How the last runs went, and what is published."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from offblock.base import clock
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.records import ledger, lock, predictions
from offblock.warehouse.connection import records
from offblock.warehouse.published import open_published
from offblock.workflows.health import Line


def lines(home: Home, as_of: datetime | None) -> Iterator[Line]:
    entries = ledger.recent(home)
    if not entries:
        yield Line(
            "runs", "none", f"Nothing has run in {home.root}. `offblock run` is the nightly job."
        )
    else:
        yield _last_run(home, entries[0])
    for task, result in ledger.standing(home).items():
        is_earlier = result.is_problem and result.as_of not in ("", entries[0].as_of)
        note = f"As of {result.as_of}: {result.note}" if is_earlier else result.note
        yield Line(task, result.status, note, result.is_problem)
        for finding in result.findings:
            yield Line(f"{task} check", finding["status"], f"{finding['mart']}: {finding['rule']}")

    # A run at a time that the user named is a look into the past, not a schedule to keep.
    if (night := ledger.last_night(home)) and (as_of or not night.is_as_of_given):
        age = (as_of or clock.now()) - datetime.fromisoformat(night.as_of)
        if age > ledger.MISSED_AFTER:
            detail = f"The last run was {age // timedelta(hours=1):,} hours ago. {ledger.IF_MISSED}"
            yield Line("schedule", "missed", detail, True)
    if (ahead := predictions.ahead_of_the_clock(home)) and predictions.runs_by_the_clock(home):
        detail = (
            f"Predictions were issued as of {clock.iso(ahead[-1].as_of)}. {predictions.IF_AHEAD}"
        )
        yield Line("clock", "behind", detail, True)
    yield from _published(home, is_expected=any(entry.finished_at for entry in entries))


def _last_run(home: Home, entry: ledger.Entry) -> Line:
    named = f"`offblock {entry.command}` as of {entry.as_of}"
    if entry.finished_at:
        has_failed = any(result.status == "failed" for result in entry.tasks.values())
        detail = f"{named}, finished {entry.finished_at}"
        return Line("last run", "failed" if has_failed else "ok", detail, has_failed)
    if ledger.has_died(home, entry):
        return Line("last run", "interrupted", f"{named} never finished. Run it again.", True)
    return Line("last run", "running", lock.holder(home) or named)


def _published(home: Home, is_expected: bool) -> Iterator[Line]:
    try:
        with open_published(home) as con:
            builds = records(con, "from marts.builds where build_id is not null order by task")
    except OffblockError as error:
        yield Line("published", "missing", str(error), is_expected)
        return
    ages = ", ".join(f"{row['task']} as of {clock.iso(row['as_of_at'])}" for row in builds)
    yield Line("published", "ok", f"{home.published_file}: {ages or 'no task yet'}")
