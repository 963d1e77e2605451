"""Runs dbt in this process, on a project that is parsed once for each version of its files."""

import json
import os
import shutil
import sys
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock

from offblock.base import code_version, settings, store
from offblock.base.code_version import DBT_PROJECT
from offblock.base.errors import OffblockError
from offblock.base.home import Home

# Written by `make install`, and only read afterwards. Without it, each home parses for itself.
PREPARED = Home(Path(sys.prefix) / "share" / "offblock")


class DbtError(OffblockError):
    """dbt could not parse or run a project. The message is dbt's own."""


@dataclass(frozen=True)
class Parsed:
    """A dbt project, and the folder that keeps its manifest and compiled SQL."""

    directory: Path
    folder: Path

    def parse(self) -> "Parsed":
        """Parse the project, unless some process has."""
        if not (done := self.folder / "parsed").exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / ".lock"):
                if not done.exists():
                    _invoke(self.directory, self.folder, ["parse", "--target", "parse"])
                    done.touch()
        return self

    def run(
        self,
        home: Home,
        arguments: Sequence[str],
        selectors: Collection[str],
        on_start: Callable[[str], None] = lambda name: None,
    ) -> list[Any]:
        """Run a command on exactly the selected nodes of the work file. Returns dbt's results."""

        def notice(event: Any) -> None:
            if event.info.name == "NodeStart" and "test" not in event.data.node_info.resource_type:
                on_start(event.data.node_info.node_name)

        use_work_file(home)
        exactly = ["--indirect-selection", "empty", "--select", *selectors]
        command = [*arguments, "--no-write-json", *exactly]
        outcome = _invoke(
            self.directory, home.work_file.parent / "dbt", command, _loaded(self), notice
        )
        for node in (result.node for result in outcome.results):
            path = self._compiled_file(node.unique_id)
            if getattr(node, "compiled_code", None) and not path.exists():
                with store.atomically(path) as scratch:
                    scratch.write_text(node.compiled_code, encoding="utf-8")
        return list(outcome.results)

    def compiled(self, selectors: dict[str, str]) -> dict[str, str]:
        """The SQL of each node, given and returned by its id. It depends on the code alone."""
        paths = {node: self._compiled_file(node) for node in selectors}
        if missing := [selectors[node] for node, path in paths.items() if not path.exists()]:
            # Compiling needs only the database's name, and must not wait for its lock.
            with TemporaryDirectory() as folder:
                self.run(Home(Path(folder)), ["compile", "--no-populate-cache"], missing)
        return {node: path.read_text(encoding="utf-8") for node, path in paths.items()}

    def _compiled_file(self, node: str) -> Path:
        return self.folder / "compiled" / f"{node}.sql"


def own(home: Home) -> Parsed:
    """Offblock's own project."""
    name = f"dbt-{code_version.of_dbt_files()}"
    folder, prepared = home.cache / name, PREPARED.cache / name
    if not folder.exists() and prepared.exists():
        home.cache.mkdir(parents=True, exist_ok=True)
        with FileLock(home.cache / ".lock"):
            if not folder.exists():
                with store.atomically(folder) as scratch:
                    shutil.copytree(prepared, scratch)
    return Parsed(DBT_PROJECT, folder).parse()


def prepare_installation() -> None:
    """Parse the project once at set-up, so that no new home has to."""
    store.remove(PREPARED.root)
    own(PREPARED)


@cache
def manifest(project: Parsed) -> dict[str, Any]:
    return dict(json.loads((project.folder / "manifest.json").read_bytes()))


def use_work_file(home: Home) -> None:
    """Point the profile at the home."""
    home.work_file.parent.mkdir(parents=True, exist_ok=True)
    os.environ["OFFBLOCK_WORK_FILE"] = str(home.work_file)
    os.environ["OFFBLOCK_MEMORY_LIMIT"] = settings.load(home).memory_limit


@cache
def _loaded(project: Parsed) -> Any:
    """dbt's own form of the manifest, which it reads back from the earlier parse."""
    arguments = ["parse", "--target", "parse", "--no-write-json"]
    return _invoke(project.directory, project.folder, arguments)


def _invoke(
    directory: Path, target: Path, arguments: list[str], parsed: Any = None, *callbacks: Any
) -> Any:
    from dbt.cli.main import dbtRunner

    options = ["--project-dir", str(directory), "--profiles-dir", str(DBT_PROJECT)]
    options += ["--target-path", str(target), "--log-path", str(target)]
    options += ["--log-level", "none", "--log-level-file", "none"]
    outcome = dbtRunner(parsed, list(callbacks)).invoke([*arguments, *options])
    if outcome.exception:
        raise DbtError(str(outcome.exception))
    return outcome.result
