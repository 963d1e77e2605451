"""`offblock dbt`: plain dbt on a copy of the warehouse, in which every day is being rebuilt."""

import argparse
import contextlib
import os
import shutil
from collections.abc import Callable, Sequence
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from offblock.base import clock, code_version
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.products.task import all_tasks
from offblock.quality import gate
from offblock.records import ledger
from offblock.warehouse import days, dbt, tables, user_project, versions, work
from offblock.warehouse.connection import Connection, existing
from offblock.warehouse.project import CORE, PROJECT
from offblock.warehouse.run import Run

# The commands that run a model's SQL, and all that read or write tables.
WITH_MODELS = ("build", "run", "show")
WITH_DATA = (*WITH_MODELS, "compile", "docs", "retry", "run-operation", "seed", "snapshot", "test")


def invoke(home: Home, arguments: Sequence[str], say: Callable[[str], None]) -> int:
    """Returns dbt's exit code."""
    if {"--version", "-V", "-v"} & {*arguments}:
        # dbt would look up its newest release on the internet.
        print("\n".join(f"{name} {version(name)}" for name in ("dbt-core", "dbt-duckdb")))
        return 0
    copy = replace(home, is_development=True)
    command = next((word for word in arguments if word in WITH_DATA), None)
    if command and not {"--help", "-h"} & {*arguments}:
        run = _refresh(home, copy, say)
        if command in WITH_MODELS:
            _fill_scoped_inputs(run, _selected(copy, arguments))
        say(f"Working on {copy.work_file}, as of {clock.iso(run.as_of)}. Nothing is published.")
    outcome = _dbt(copy, arguments)
    if outcome.exception:
        raise OffblockError(str(outcome.exception))
    return int(not outcome.success)


def _dbt(copy: Home, arguments: Sequence[str]) -> Any:
    from dbt.cli.main import dbtRunner

    directory = code_version.DBT_PROJECT
    if copy.project.is_dir():
        user_project.link_offblock(directory := copy.project)
    dbt.use_work_file(copy)
    places = {
        "DBT_PROJECT_DIR": directory,
        "DBT_PROFILES_DIR": code_version.DBT_PROJECT,
        "DBT_TARGET_PATH": copy.work_file.parent / "target",
        "DBT_LOG_PATH": copy.work_file.parent / "logs",
    }
    os.environ.update({name: str(path) for name, path in places.items()})
    return dbtRunner().invoke(list(arguments))


def _refresh(home: Home, copy: Home, say: Callable[[str], None]) -> Run:
    """Copy the work file if a run has finished since the last copy, then read and plan anew."""
    note = copy.work_file.with_name("copied-after")
    last_run = next((entry.run_id for entry in ledger.recent(home, 2) if entry.finished_at), "")
    if not (copy.work_file.exists() and note.exists() and note.read_text() == last_run):
        with Run(home, clock.now(), say=say).writing("dbt"):
            work.discard(copy)
            copy.work_file.parent.mkdir(exist_ok=True)
            for path in home.warehouse.glob(f"{home.work_file.name}*"):
                if path.is_file():
                    shutil.copyfile(path, copy.work_file.with_name(path.name))
            note.write_text(last_run)

    run = Run(copy, clock.parse_as_of(None))
    with run.connect() as con:
        run.as_of = gate.built_as_of(con, ()) or run.as_of
        tables.write(con, "control.run", [{"as_of": run.as_of}])
        has_facts = existing(con) >= {"facts.fct_schedules", "marts.flights"}
        for task in all_tasks().values():
            task.read(run, con, [asset.name for asset in task.readings])
            can_plan = has_facts or CORE not in run.project.upstream_tasks(task.name)
            if can_plan and task.name != PROJECT and not task.skip_reason(run, con):
                task.plan(run, con)
        con.execute(
            """delete from control.stale_days;
            insert into control.stale_days select domain, day from control.day_versions"""
        )
    return run


def _selected(copy: Home, arguments: Sequence[str]) -> set[str]:
    """The selectors of the models that a command will run. None, if dbt will refuse it anyway."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--select", "-s", "--models", "-m", nargs="+", action="extend", default=[])
    parser.add_argument("--exclude", nargs="+", action="extend", default=[])
    parser.add_argument("--selector", "--inline", nargs=1, default=[])
    try:
        given = vars(parser.parse_known_args(arguments)[0])
    except argparse.ArgumentError:
        return set()
    if "--inline" in arguments:
        return set()
    options = [word for name, own in given.items() if own for word in (f"--{name}", *own)]
    with contextlib.redirect_stdout(None):
        outcome = _dbt(copy, ["ls", "--log-level", "none", "--resource-type", "model", *options])
    return set(outcome.result or ())


def _fill_scoped_inputs(run: Run, selectors: set[str]) -> None:
    """In the copy, the scoped tables hold only the last run's days. Give them every day."""
    project = run.project
    chosen = {name for name, node in project.nodes.items() if node.selector in selectors}
    with run.connect() as con:
        inputs = project.ancestors(chosen, only_scoped=True) - chosen
        built, scope = versions.read(con), _scope(con)
        wanted = {name: versions.Built(project.nodes[name].code, scope) for name in inputs}
        due = [project.nodes[name].selector for name in inputs if built[name] != wanted[name]]
        results = project.own.run(run.home, ["run"], due) if due else []
        if errors := [result.message for result in results if result.status == "error"]:
            raise OffblockError(f"{errors[0]}\nBuild what it reads too: put + before its name.")
        versions.record(con, wanted)


def _scope(con: Connection) -> str:
    domains = con.execute("select distinct domain from control.day_versions order by 1").fetchall()
    return code_version.digest(*(sorted(days.planned(con, name).items()) for (name,) in domains))
