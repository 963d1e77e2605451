"""Runs dbt in this process, from a project that is parsed once for each version of the code."""

import json
import os
import shutil
import sys
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from filelock import FileLock

from offblock.base import code_version, settings, store
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.warehouse import chunks, days
from offblock.warehouse.connection import connect

# Written by `make install`, and only read afterwards. Without it, each home parses for itself.
PREPARED = Home(Path(sys.prefix) / "share" / "offblock")


@dataclass(frozen=True)
class Model:
    schema: str
    name: str
    task: str
    parents: tuple[str, ...]
    """The models and sources that it reads, as `schema.name`."""

    @property
    def qualified(self) -> str:
        return f"{self.schema}.{self.name}"


def manifest(home: Home) -> dict[str, Any]:
    return _read_manifest(_parsed_project(home))


def models(home: Home) -> dict[str, Model]:
    """Every dbt model, by `schema.name`."""
    document = manifest(home)
    nodes = document["nodes"] | document["sources"]
    found = (
        Model(
            node["schema"],
            node["name"],
            task=node["fqn"][2],
            parents=tuple(
                f"{nodes[parent]['schema']}.{nodes[parent]['name']}"
                for parent in node["depends_on"]["nodes"]
            ),
        )
        for node in document["nodes"].values()
        if node["resource_type"] == "model"
    )
    return {model.qualified: model for model in found}


def build(
    home: Home, names: Collection[str], on_start: Callable[[str], None] = lambda name: None
) -> dict[str, float]:
    """Build the named models. Returns the seconds that each took. No connection may be open."""

    def notice(event: Any) -> None:
        if event.info.name == "NodeStart":
            on_start(event.data.node_info.node_name)

    def run(these: Collection[str]) -> None:
        for result in _on_models(home, "run", these, notice) if these else ():
            seconds[result.node.name] += result.execution_time

    seconds: defaultdict[str, float] = defaultdict(float)
    known = models(home)
    wanted = [name for name, model in known.items() if model.name in names]
    spans = []
    if split := chunks.split_of(wanted):
        with connect(home.work_file) as con:
            spans = split.spans(con)
    if not split or len(spans) < 2:
        run(names)
        return seconds
    each, once = split.passes(known, wanted)
    for span in spans:
        _narrow(home, split.domains, *span)
        run([known[name].name for name in each])
    _narrow(home, split.domains, date.min, date.max)
    run([known[name].name for name in once])
    return seconds


def _narrow(home: Home, domains: Collection[str], first: date, last: date) -> None:
    with connect(home.work_file) as con:
        days.narrow(con, domains, first, last)


def compiled(home: Home, names: Collection[str]) -> dict[str, str]:
    """Each model's SQL. No model takes a variable, so the text depends on the code alone."""
    folder = _parsed_project(home) / "compiled"
    if missing := [name for name in names if not (folder / f"{name}.sql").exists()]:
        _on_models(home, "compile", missing, on_disk=False)
    return {name: (folder / f"{name}.sql").read_text(encoding="utf-8") for name in names}


def _on_models(
    home: Home, command: str, names: Collection[str], *callbacks: Any, on_disk: bool = True
) -> Any:
    project = _parsed_project(home)
    arguments = [command, "--no-write-json", "--no-populate-cache", "--select", *names]
    result = _invoke(home, arguments, on_disk, _load_manifest(project), callbacks)
    for node in (each.node for each in result.results):
        if not (path := project / "compiled" / f"{node.name}.sql").exists():
            with store.atomically(path) as scratch:
                scratch.write_text(node.compiled_code, encoding="utf-8")
    return result.results


def _parsed_project(home: Home) -> Path:
    folder = home.cache / f"dbt-{code_version.of_dbt()}"
    if not folder.exists():
        home.cache.mkdir(parents=True, exist_ok=True)
        with FileLock(home.cache / ".lock"):
            if not folder.exists():
                _parse(home, folder)
    return folder


def _parse(home: Home, folder: Path) -> None:
    with store.atomically(folder) as scratch:
        if (prepared := PREPARED.cache / folder.name).exists():
            shutil.copytree(prepared, scratch)
        else:
            _invoke(home, ["parse", "--no-partial-parse"], on_disk=False, target=scratch)


def prepare_installation() -> None:
    """Parse the project once at set-up, so that no new home has to."""
    store.remove(PREPARED.root)
    manifest(PREPARED)


@cache
def _read_manifest(project: Path) -> dict[str, Any]:
    return dict(json.loads((project / "manifest.json").read_text(encoding="utf-8")))


@cache
def _load_manifest(project: Path) -> Any:
    from dbt.contracts.graph.manifest import Manifest
    from dbt.parser.manifest import extended_mashumuro_decoder

    packed = (project / "partial_parse.msgpack").read_bytes()
    loaded = Manifest.from_msgpack(packed, decoder=extended_mashumuro_decoder)
    loaded.build_flat_graph()
    return loaded


def _invoke(
    home: Home,
    arguments: list[str],
    on_disk: bool,
    parsed: Any = None,
    callbacks: Collection[Any] = (),
    target: Path | None = None,
) -> Any:
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager
    from dbt.cli.main import dbtRunner
    from dbt_common.behavior_flags import BehaviorFlagRendered

    # For a warning that is never shown, dbt inspects the whole stack, which can take seconds.
    BehaviorFlagRendered._default_source = staticmethod(lambda: "dbt")
    target = target or home.warehouse / "dbt"
    target.mkdir(parents=True, exist_ok=True)
    # Parsing and compiling need only the database's name, and must not wait for its lock.
    database = home.work_file if on_disk else target / home.work_file.name
    os.environ["OFFBLOCK_WORK_FILE"] = str(database)
    os.environ["OFFBLOCK_MEMORY_LIMIT"] = settings.load(home).memory_limit
    project = str(code_version.DBT_PROJECT)
    options = ["--project-dir", project, "--profiles-dir", project, "--target-path", str(target)]
    options += ["--log-path", str(target), "--log-level", "none", "--log-level-file", "none"]
    try:
        outcome = dbtRunner(parsed, list(callbacks)).invoke([*arguments, *options])
    finally:
        DuckDBConnectionManager.close_all_connections()
    if not outcome.success:
        errors = [r.message for r in getattr(outcome.result, "results", []) if r.status == "error"]
        raise OffblockError(f"dbt {arguments[0]} failed. {outcome.exception or ' '.join(errors)}")
    return outcome.result
