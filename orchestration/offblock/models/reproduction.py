"""Issues a past set of predictions again, in a scratch home that holds the records of that time."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from offblock import clock, code_version, pipeline
from offblock.errors import OffblockError
from offblock.home import Home
from offblock.models import decisions, registry
from offblock.models.registry import Version
from offblock.quality import gate
from offblock.records import loads, predictions, store
from offblock.records.predictions import Issue
from offblock.run import Run
from offblock.tasks.base import CORE, all_tasks

DECIMALS = 9
REBUILT = ("models", "decisions", "alerts", "predictions")


@dataclass(frozen=True)
class Reproduction:
    issue: Issue
    task: str
    versions: list[Version]
    rows: int
    differing: pd.DataFrame
    """The issued rows that did not come out again."""


def reproduce(
    home: Home, issue_id: str, task: str | None, say: Callable[[str], None]
) -> list[Reproduction]:
    """One result for each task that issued under this id. The home itself is only read."""
    found = [
        (name, issue)
        for name in all_tasks()
        for issue in predictions.issues(home, name)
        if issue.issue_id == issue_id and task in (None, name)
    ]
    if not found:
        raise OffblockError(
            f"No predictions were issued as {issue_id!r}. Give the `issue_id` of a prediction, "
            "as in marts.delay_predictions."
        )
    return [_reproduce(home, name, issue, say) for name, issue in found]


def _reproduce(home: Home, task: str, issue: Issue, say: Callable[[str], None]) -> Reproduction:
    issued = pd.read_parquet(issue.path)
    versions = [registry.named(home, name) for name in issued.model_version.dropna().unique()]
    with TemporaryDirectory(".tmp", ".reproduction.", home.root) as folder:
        past = Home(Path(folder))
        _restore_data(home, past, int(issued.last_load_id.max()), _written_at(issue))
        earlier = [
            each for each in predictions.issues(home, task) if each.issue_id < issue.issue_id
        ]
        for each in earlier:
            _link(each.path, past.records / each.path.relative_to(home.records))
        for version in versions:
            _restore_model(home, past, version, issue)
        _score(past, task, issue, say)
        again = [pd.read_parquet(i.path) for i in predictions.issues(past, task)[len(earlier) :]]
    is_same = _fingerprints(issued).isin([text for rows in again for text in _fingerprints(rows)])
    return Reproduction(issue, task, versions, len(issued), issued[~is_same])


def _restore_data(home: Home, past: Home, last_load_id: int, written_at: datetime) -> None:
    """Loads made later are left out, and those retracted later are back."""
    if home.settings_file.exists():
        shutil.copyfile(home.settings_file, past.settings_file)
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


def _written_at(issue: Issue) -> datetime:
    return datetime.fromtimestamp(issue.path.stat().st_mtime, UTC)


def _restore_model(home: Home, past: Home, version: Version, issue: Issue) -> None:
    """Make it the champion there, even if other code trained it. The result shows the effect."""
    folder = registry.folder(past, version)
    values = store.read_json(registry.folder(home, version) / "version.json")
    store.write_json(folder / "version.json", values | {"code_version": code_version.of_models()})
    weights = Path(version.fitted_as, "model.skops")
    _link(registry.folder(home, version).parent / weights, folder.parent / weights)
    decisions.decide(past, version, issue.as_of, "chosen", "To reproduce.", is_held=True)


def _score(past: Home, task: str, issue: Issue, say: Callable[[str], None]) -> None:
    with Run(past, issue.as_of, "replay", say=say, is_logged=False).writing() as run:
        pipeline.sync(run)
        for name in (CORE, task):
            if pipeline.build(run, all_tasks()[name]) is None:
                raise OffblockError(
                    f"The records hold no data for {name} at {clock.iso(run.as_of)}."
                )
            with run.connect() as con:
                gate.mark(con, name, "checks")
        pipeline.score(run, all_tasks()[task])


def _fingerprints(rows: pd.DataFrame) -> pd.Series:
    rounding = dict.fromkeys(rows.select_dtypes("float").columns, DECIMALS)
    return pd.util.hash_pandas_object(rows.drop(columns="issue_id").round(rounding), index=False)


def _link(source: str | Path, target: str | Path) -> None:
    """Records are never rewritten, so a link is as good as a copy."""
    Path(target).parent.mkdir(parents=True, exist_ok=True)
    Path(target).symlink_to(source)
