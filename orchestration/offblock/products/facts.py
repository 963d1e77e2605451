"""The shortcut for commands that read the facts in a sandbox, and publish no mart."""

from offblock.base.errors import OffblockError
from offblock.products.task import all_tasks
from offblock.warehouse.build import build
from offblock.warehouse.project import CORE
from offblock.warehouse.run import Run


def update(run: Run, name: str = CORE) -> None:
    """Bring a task's facts up to date with the records. The caller holds the writer lock."""
    task, project = all_tasks()[name], run.project
    run.say(f"{name}: building the facts")
    facts = [node.qualified for node in project.of_task(name) if node.schema == "facts"]
    with run.connect() as con:
        task.read(run, con, [asset.name for asset in task.readings])
        task.plan(run, con)
        outcome = build(run, con, {*facts, *project.ancestors(facts)}, split=task.split)
    if outcome.failure:
        raise OffblockError(outcome.failure)
