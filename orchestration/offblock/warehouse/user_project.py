"""Adds the user's dbt project to Offblock's. It is parsed from a copy, so that an edit made during
a run does not reach it, and so that Offblock's tasks can go on with the last copy that was good."""

import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import yaml
from filelock import FileLock

from offblock.base import code_version, store
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.warehouse import dbt, user_tables
from offblock.warehouse.dbt import DbtError, Parsed
from offblock.warehouse.nodes import PACKAGE, DbtTest, Node, Reader
from offblock.warehouse.project import PROJECT, Project, read_own

TEMPLATE = Path(__file__).with_name("project_template")
LINK = Path("dbt_packages", PACKAGE)
NOT_DBT = (Path("target"), Path("logs"), Path("definitions.py"), LINK)


def create(home: Home) -> None:
    """Add the template's files, leaving any that the folder already has."""
    for path in (path for path in TEMPLATE.rglob("*") if path.is_file()):
        if not (target := home.project / path.relative_to(TEMPLATE)).exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
    for folder in "models/marts", "models/features/delay", "seeds", "tests":
        (home.project / folder).mkdir(parents=True, exist_ok=True)


def load(home: Home) -> Project:
    """Never raises for a mistake in the user's files. The result has it as its `fault`."""
    own = read_own(dbt.own(home))
    if not home.project.is_dir():
        return own
    pointer = _copies(home) / "last-good"
    try:
        project = _add(own.own, _copy(home, home.project))
    except OffblockError as error:
        with suppress(OffblockError, OSError):
            own = _add(own.own, _copy(home, _copies(home) / pointer.read_text() / "files"))
        return replace(own, fault=str(error))
    assert project.users
    if not pointer.exists() or pointer.read_text() != project.users.folder.name:
        with store.atomically(pointer) as scratch:
            scratch.write_text(project.users.folder.name)
    return project


def unused_copies(home: Home) -> list[Path]:
    pointer = _copies(home) / "last-good"
    kept = pointer.read_text() if pointer.exists() else ""
    return [path for path in _copies(home).glob("*/") if path.name != kept]


def link_offblock(directory: Path) -> None:
    """Make Offblock a package of the project, with no `dbt deps`, wherever it is installed."""
    link = directory / LINK
    if link.resolve() != code_version.DBT_PROJECT.resolve():
        link.parent.mkdir(exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(code_version.DBT_PROJECT)


def _copies(home: Home) -> Path:
    return home.warehouse / "project"


def _files(directory: Path, within: Path = Path()) -> Iterator[Path]:
    for path in sorted((directory / within).iterdir()):
        own = within / path.name
        if own not in NOT_DBT and not path.name.startswith((".", "__")):
            yield from _files(directory, own) if path.is_dir() else [own] * path.is_file()


def _copy(home: Home, directory: Path) -> Parsed:
    files = list(_files(directory))
    if Path("dbt_project.yml") not in files:
        raise OffblockError(
            "project/dbt_project.yml is missing. `offblock init --project` adds it."
        )
    stats = ((path, (directory / path).stat()) for path in files)
    stamps = ((path, stat.st_size, stat.st_mtime_ns) for path, stat in stats)
    folder = _copies(home) / code_version.digest(home.root, code_version.of_dbt_files(), *stamps)
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / ".lock"):
        if not (folder / "files").exists():
            with store.atomically(folder / "files") as scratch:
                for path in files:
                    (scratch / path).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy2(directory / path, scratch / path)
        link_offblock(folder / "files")
    return Parsed(folder / "files", folder)


def _add(own: Parsed, users: Parsed) -> Project:
    found = _read(own, users)
    if isinstance(found, str):
        raise OffblockError(found)
    return found


@cache
def _read(own: Parsed, users: Parsed) -> Project | str:
    """The project, or what is wrong with it, so that a process does not parse a mistake twice."""
    try:
        return _combine(read_own(own), users.parse())
    except DbtError as error:
        text = " ".join(str(error).replace(str(users.directory), "project").split())
        named = re.sub(r"(?<![\w/])((?:models|seeds|tests|macros|snapshots)/)", r"project/\1", text)
        return f"dbt cannot read project/. {named}"
    except OffblockError as error:
        return str(error)


def _combine(own: Project, users: Parsed) -> Project:
    manifest = dbt.manifest(users)
    variables = yaml.safe_load((users.directory / "dbt_project.yml").read_bytes()).get("vars") or {}
    reader = Reader(manifest, own.nodes)
    added = reader.nodes(variables | variables.get(manifest["metadata"]["project_name"], {}))
    project = replace(own, users=users, nodes=own.nodes | added)

    # What a feature is made from is built with that feature, by the task that learns from it.
    tasks: dict[str, str] = {}
    for name, node in added.items():
        if task := user_tables.task_of_feature(node):
            tasks = dict.fromkeys([name, *project.ancestors([name])], task) | tasks
    added = {name: replace(node, task=tasks.get(name, PROJECT)) for name, node in added.items()}
    project = replace(project, nodes=own.nodes | added)
    return replace(
        project,
        tests=[*own.tests, *(_place(test, added) for test in reader.tests())],
        user_tables=user_tables.declare(project, manifest),
    )


def _place(test: DbtTest, added: dict[str, Node]) -> DbtTest:
    """A test runs with the user's table that it is about. If it needs several tasks, or is about
    Offblock's tables alone, it runs with the project, so that it cannot stop another task."""
    theirs = [added[name] for name in test.parents if name in added]
    theirs.sort(key=lambda node: node.task != PROJECT)
    task = theirs[0].task if len({node.task for node in theirs}) == 1 else PROJECT
    parents = dict.fromkeys([*(node.qualified for node in theirs), *test.parents])
    return replace(test, task=task, parents=tuple(parents))
