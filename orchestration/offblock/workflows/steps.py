"""The steps of a night. Dagster's assets, replays and reproductions all come from this one list."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial

from offblock.base.home import Home
from offblock.lifecycle.monitors.base import MONITORS
from offblock.products.task import Asset, Task, all_tasks
from offblock.quality import audit, gate
from offblock.warehouse.nodes import DbtTest
from offblock.warehouse.project import PROJECT, Project
from offblock.warehouse.run import Run
from offblock.workflows import building, housekeeping, modelling, publishing
from offblock.workflows.reports import Report, Selection
from offblock_expectations.suites import CONTRACTS

Work = Callable[[Run, Selection], Report]
HOUSEKEEPING = "maintenance.housekeeping"


@dataclass(frozen=True)
class Check:
    asset: str
    name: str
    description: str
    is_blocking: bool
    test: DbtTest | None = None


@dataclass(frozen=True)
class Step:
    task: str
    name: str
    doing: str
    """What progress shows."""
    work: Work = field(repr=False)
    assets: tuple[Asset, ...] = ()
    checks: tuple[Check, ...] = ()
    is_modelling: bool = False
    """`offblock build` leaves it out."""

    @property
    def everything(self) -> Selection:
        names = frozenset(asset.name for asset in self.assets)
        return Selection(names, frozenset((check.asset, check.name) for check in self.checks))


def all_steps(home: Home, project: Project) -> list[Step]:
    """In the order in which one process runs them."""
    tasks = [task for task in all_tasks().values() if task.name != PROJECT or home.project.is_dir()]
    steps = [step for task in tasks for step in _steps_of(task, home, project)]
    words = "Deletes abandoned files, old logs and what only older code needed. Never a record."
    tidy = Step("", "housekeeping", "tidying", housekeeping.step, (Asset(HOUSEKEEPING, (), words),))
    return [step for step in (*steps, tidy) if step.assets or step.checks]


def _steps_of(task: Task, home: Home, project: Project) -> Iterator[Step]:
    step, name = partial(Step, task.name), task.name

    yield step("read", "reading the records", partial(building.read, task), task.readings)

    models = tuple(Asset(node.qualified, node.parents) for node in project.of_task(name))
    tests = [_check_of(test) for test in project.tests if test.task == name]
    own = tuple(check for check in tests if check.asset in {model.name for model in models})
    yield step("build", "building", partial(building.build, task), models, own)
    # A user's test of Offblock's own tables fails the project, and stops no other task.
    others = tuple(replace(check, is_blocking=False) for check in tests if check not in own)
    yield step("test", "testing", partial(building.test, task), checks=others)

    described = {**CONTRACTS, audit.CONTRACT: audit.RULE}
    # The build cannot wait for the check that follows it. A failure still stops the publish.
    inputs = {asset.name for asset in task.inputs}
    contracts = tuple(
        Check(table.qualified, contract, described[contract], table.qualified not in inputs)
        for table, names in gate.contracts(project, name).items()
        for contract in names
    )
    yield step("check", "checking contracts", partial(building.check, task), checks=contracts)

    def modelling_step(title: str, doing: str, work: Work, assets: tuple[Asset, ...]) -> Step:
        """It checks the marts that it writes, and fails if they break a contract."""
        checks = tuple(
            Check(table.qualified, contract, CONTRACTS[contract], is_blocking=True)
            for table, names in gate.later_contracts(project, name).items()
            for contract in names
            if table.qualified in {asset.name for asset in assets}
        )
        return step(title, doing, work, assets, checks, is_modelling=True)

    for training in task.trainings(home):
        work = partial(modelling.train, task, training)
        yield modelling_step(training.name, "training", work, training.assets)

    # The monitors come before the scores, so that a recalibration counts on the same night.
    monitors = []
    if task.watches:
        reads = tuple(each for watch in task.watches for each in watch.reads)
        words = "This task's rows of marts.monitor_readings and marts.alerts."
        monitors.append(Asset(f"monitors.{name}", reads, words))
        checks = tuple(
            Check(f"monitors.{name}", monitor, description, is_blocking=False)
            for monitor, description in MONITORS.items()
            if any(monitor in watch.monitors for watch in task.watches)
        )
        work = partial(modelling.monitor, task)
        yield step("monitor", "monitoring", work, tuple(monitors), checks, is_modelling=True)

    yield modelling_step("score", "scoring", partial(modelling.score, task), task.scores)

    reads = (*(table.qualified for table in project.marts(name)), *(m.name for m in monitors))
    words = (
        f"The {name} marts as analysts see them, swapped in by atomic rename, with this task's "
        "rows of marts.builds, marts.check_results and the other shared marts."
    )
    published = (Asset(f"published.{name}", reads, words),)
    yield step("publish", "publishing", partial(publishing.publish, task), published)


def _check_of(test: DbtTest) -> Check:
    asset = test.parents[0] if test.parents else f"published.{PROJECT}"
    return Check(asset, test.name, test.description, test.is_blocking, test)
