"""Issues a past set of predictions again, in a scratch home that holds the records of that time."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from offblock.base import clock, code_version, store
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.lifecycle.models import decisions, registry
from offblock.lifecycle.models.registry import Version
from offblock.products.task import all_tasks
from offblock.records import loads, predictions
from offblock.records.predictions import Issue
from offblock.warehouse import declarations
from offblock.warehouse.run import Run
from offblock.workflows import night
from offblock.workflows.steps import all_steps

DECIMALS = 9
REBUILT = ("models", "decisions", "alerts", "predictions", "meanings")


@dataclass(frozen=True)
class Reproduction:
    log: str
    versions: list[Version]
    rows: int
    differing: pd.DataFrame
    """The issued rows that did not come out again."""


def reproduce(
    home: Home, issue_id: str, task: str | None, say: Callable[[str], None]
) -> list[Reproduction]:
    """One result for each log with an issue of this id. The home itself is only read."""
    found = [(_task_of(i), i) for i in predictions.issues(home) if i.issue_id == issue_id]
    if not (found := [(name, issue) for name, issue in found if task in (None, name)]):
        raise OffblockError(
            f"No predictions were issued as {issue_id!r}. Give the `issue_id` of a prediction, "
            "as in marts.delay_predictions or marts.load_factor_scores."
        )
    return [_reproduce(home, name, issue, say) for name, issue in found]


def _log_of(issue: Issue) -> str:
    return issue.path.parents[1].name


def _task_of(issue: Issue) -> str:
    """A log is named after its task, or after the mart that mirrors it."""
    log = _log_of(issue)
    return log if log in all_tasks() else declarations.mart(log).task


def _reproduce(home: Home, task: str, issue: Issue, say: Callable[[str], None]) -> Reproduction:
    issued, log = pd.read_parquet(issue.path), _log_of(issue)
    names = issued.get("model_version", pd.Series()).dropna().unique()
    versions = [registry.named(home, name) for name in names]
    for version in versions:
        _require_loadable(home, version)
    with TemporaryDirectory(".tmp", ".reproduction.", home.root) as folder:
        past = Home(Path(folder))
        _restore_data(home, past, int(issued.last_load_id.max()), issue.written_at())
        earlier = [i for i in predictions.issues(home, log) if i.issue_id < issue.issue_id]
        for each in earlier:
            _link(each.path, past.records / each.path.relative_to(home.records))
        _restore_models(home, past, task, issue, versions)
        _score(past, task, issue, say)
        again = [pd.read_parquet(i.path) for i in predictions.issues(past, log)[len(earlier) :]]
    is_same = _fingerprints(issued).isin([text for rows in again for text in _fingerprints(rows)])
    return Reproduction(log, versions, len(issued), issued[~is_same])


def _require_loadable(home: Home, version: Version) -> None:
    try:
        registry.load(home, version)
    except OffblockError as error:
        raise OffblockError(
            f"{str(error).removesuffix(registry.REMEDY)}Its predictions stay in the log. To repeat "
            f"them, use a copy of this home with Offblock {version.libraries['offblock']}."
        ) from None


def _restore_data(home: Home, past: Home, last_load_id: int, written_at: datetime) -> None:
    """Loads made later are left out, and those retracted later are back."""
    if home.settings_file.exists():
        shutil.copyfile(home.settings_file, past.settings_file)
    if home.project.is_dir():
        past.project.symlink_to(home.project)
    for part in home.records.iterdir():
        if part.is_dir() and part.name not in REBUILT:
            hidden = shutil.ignore_patterns(".*.tmp", ".lock")
            shutil.copytree(part, past.records / part.name, ignore=hidden, copy_function=_link)
    for load in loads.history(past):
        if load.load_id > last_load_id:
            store.remove(load.file.parents[1])
        elif load.retracted_at:
            note = load.file.parents[1] / "retracted.json"
            last_then = store.read_json(note)["after_load_id"]
            if (last_then, load.retracted_at) > (last_load_id, written_at):
                note.unlink()


def _restore_models(home: Home, past: Home, task: str, issue: Issue, used: list[Version]) -> None:
    """The versions that the predictions name, and the task's other champions of that time."""
    for _, scope in decisions.scopes(home, task):
        made = decisions.newest_first(home, task, scope)
        then = (d.version for d in made if d.decided_at <= clock.iso(issue.as_of))
        name = next((v.version for v in used if v.scope == scope), None) or next(then, None)
        if name and (first := registry.first(home, task, scope)):
            version = registry.named(home, name)
            for each in {v.version: v for v in (first, version)}.values():
                _restore_version(home, past, each)
            decisions.decide(past, version, issue.as_of, "chosen", "To reproduce.", is_held=True)


def _restore_version(home: Home, past: Home, version: Version) -> None:
    """It serves there even if other code trained it. The comparison shows whether that matters."""
    source, target = registry.folder(home, version), registry.folder(past, version)
    values = store.read_json(source / "version.json")
    values |= {"code_version": code_version.of_estimators(), "fitted_as": version.version}
    store.write_json(target / "version.json", values)
    store.write_json(target / "inputs.json", {"meanings": {}})
    _link(source.with_name(version.fitted_as) / "model.skops", target / "model.skops")


def _score(past: Home, task: str, issue: Issue, say: Callable[[str], None]) -> None:
    run = Run(past, issue.as_of, is_as_of_given=True, is_replay=True, needs_checks=False, say=say)
    tasks = {task, *run.project.upstream_tasks(task)}
    steps = [
        step
        for step in all_steps(past, run.project)
        if step.task in tasks and step.name in ("read", "build", "score")
    ]
    with run.writing("models reproduce"):
        if night.perform_all(run, steps):
            raise OffblockError(f"The records hold no data for {task} at {clock.iso(run.as_of)}.")


def _fingerprints(rows: pd.DataFrame) -> pd.Series:
    rounding = dict.fromkeys(rows.select_dtypes("float").columns, DECIMALS)
    return pd.util.hash_pandas_object(rows.drop(columns="issue_id").round(rounding), index=False)


def _link(source: str | Path, target: str | Path) -> None:
    """Records are never rewritten, so a link is as good as a copy."""
    Path(target).parent.mkdir(parents=True, exist_ok=True)
    Path(target).symlink_to(source)
