"""Refreshes the board between nightly runs: the same SQL and champion, at a later cutoff."""

from collections.abc import Callable
from datetime import datetime, timedelta

from offblock.base import clock
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.lifecycle.models import registry
from offblock.products.delay import board, scope
from offblock.products.task import CORE
from offblock.records import runlog
from offblock.records.lock import BusyError
from offblock.warehouse.connection import scalar
from offblock.warehouse.publish import publish_board
from offblock.warehouse.published import open_published
from offblock.warehouse.run import Run
from offblock.warehouse.sandbox import sandbox
from offblock.workflows import pipeline


def rescore(home: Home, as_of: datetime, say: Callable[[str], None] = lambda message: None) -> str:
    """Publish a new board and say what it holds. It never waits, so rescores cannot pile up."""
    try:
        with Run(home, as_of, "rescore", say=say).writing(wait_seconds=0) as run:
            return _refresh(run)
    except BusyError as busy:
        return f"Skipped. {busy}"


def _refresh(run: Run) -> str:
    scores_id = _nightly_scores(run)
    pipeline.build_facts(run)
    run.say("rescoring")
    with sandbox(run.home) as box:
        trained = registry.champions(run.home, scope.TASK)
        chosen = [each for each in scope.forecast_airports(run, box.con) if each.scope in trained]
        today = run.as_of.date()
        days = clock.days_between(today - timedelta(2), today + timedelta(scope.DAYS_AHEAD))
        box.set_as_of(run.as_of)
        box.set_days(scope.TASK, days)
        scope.ask(box.con, chosen, days[0], horizons={}, board_as_of=run.as_of)
        box.build(*scope.FEATURE_MARTS)
        rows = board.predict(run, box.con, chosen)
    if not len(rows):
        return (
            f"No departure is known after {clock.iso(run.as_of)}, so the board is left as it was."
        )
    with run.connect() as con:
        changed = board.issue(run, con, rows)
        names = ("marts.delay_board", "marts.delay_board_history")
        marts = {name: con.sql(f"from {name}").to_arrow_table() for name in names}
    publish_board(run.home, scope.TASK, scores_id, marts)
    return f"{board.describe(rows)} {changed:,} forecasts changed."


def _nightly_scores(run: Run) -> str:
    """The nightly scores that this board follows. Data that failed a check is not scored."""
    last = next(iter(runlog.recent(run.home, 1)), None)
    for task in (CORE, scope.TASK):
        if last and any(found["status"] != "warned" for found in last.findings.get(task, [])):
            raise OffblockError(
                f"The last run failed a check of {task}, so the last good board stays. "
                "See `offblock status`, fix the cause, then `offblock run`."
            )
    with open_published(run.home) as con:
        scores_id = scalar(con, "select scores_id from marts.builds where task = ?", scope.TASK)
    if not scores_id:
        raise OffblockError(
            "There is no board to refresh. `offblock run --airport IATA` makes one."
        )
    return str(scores_id)
