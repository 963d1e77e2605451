"""Remembers which steps the work file's present content has passed.

A blocking Dagster check stops only its direct dependants, and any asset can be launched alone.
So training, scoring and publishing each ask here as well.
"""

from offblock.base.errors import OffblockError
from offblock.products.task import CORE
from offblock.records.runlog import Status
from offblock.warehouse.connection import Connection, records, scalar


def reopen(con: Connection, *tasks: str) -> None:
    """Forget what these tasks have passed, because their tables are about to change."""
    con.execute("delete from control.steps where task in ?", [list(tasks)])


def mark(con: Connection, task: str, step: str, note: str = "", is_degraded: bool = False) -> None:
    unmark(con, task, step)
    con.execute("insert into control.steps values (?, ?, ?, ?)", [task, step, note, is_degraded])


def unmark(con: Connection, task: str, step: str) -> None:
    con.execute("delete from control.steps where task = ? and step = ?", [task, step])


def has_passed(con: Connection, task: str, step: str) -> bool:
    query = "select count(*) from control.steps where task = ? and step = ?"
    return bool(scalar(con, query, task, step))


def require(con: Connection, task: str, *steps: str) -> None:
    """Raise unless the task has passed these steps, and `core` its checks."""
    needed = [(task, step) for step in steps] + ([] if task == CORE else [(CORE, "checks")])
    for owner, step in needed:
        if not has_passed(con, owner, step):
            raise OffblockError(
                f"This build of {owner} has not passed its {step} step, so the last good "
                "version stays. `offblock run` does every step in order."
            )


def outcome(con: Connection, task: str, step: str) -> tuple[Status, str]:
    """The status to publish under, and the step's note."""
    query = "select note, is_degraded from control.steps where task = ? and step = ?"
    for row in records(con, query, task, step):
        return "degraded" if row["is_degraded"] else "published", row["note"]
    return "published", ""
