"""The user's project as a task, which runs last and so stops no other."""

from offblock.base.errors import OffblockError
from offblock.products.task import Task
from offblock.warehouse.connection import Connection
from offblock.warehouse.project import PROJECT
from offblock.warehouse.run import Run


class ProjectTask(Task):
    name = PROJECT

    def plan(self, run: Run, con: Connection) -> None:
        if run.project.fault:
            raise OffblockError(run.project.fault)


TASK = ProjectTask()
