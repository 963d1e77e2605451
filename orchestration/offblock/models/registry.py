"""The records of trained models, and of which one is the champion."""

import json
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from offblock import clock
from offblock.errors import OffblockError
from offblock.home import Home
from offblock.records import store

# A model file may hold only these libraries' types. It is never unpickled.
TRUSTED = ("offblock_ml.", "sklearn.", "numpy.", "scipy.sparse.", "scipy.special.")
# scikit-learn's trees keep a function in a `partial`. skops checks that function like any type.
TRUSTED_TYPES = ("functools.partial",)


@dataclass(frozen=True)
class Version:
    task: str
    scope: str
    version: str
    recipe: str
    trained_at: str
    first_date: str | None
    last_date: str | None
    training_rows: int
    features: list[str]
    settings: dict[str, Any]
    metrics: dict[str, Any]
    libraries: dict[str, str]
    is_simulated: bool
    code_version: str
    data_digest: str
    last_load_id: int


@dataclass(frozen=True)
class Decision:
    scope: str
    decided_at: str
    action: str
    version: str
    previous_version: str | None
    reason: str


def save(home: Home, version: Version, estimators: dict[str, Any]) -> None:
    """Store a version with its fitted estimators, by recipe name."""
    import zipfile

    import skops.io

    folder = _folder(home, version.task) / version.scope / version.version
    with store.atomically(folder) as scratch:
        store.write_json(scratch / "version.json", asdict(version))
        skops.io.dump(estimators, scratch / "model.skops", compression=zipfile.ZIP_DEFLATED)


def load(home: Home, version: Version) -> dict[str, Any]:
    """A version's estimators. Raises if the file is damaged or another library version made it."""
    import warnings

    import skops.io
    from sklearn.exceptions import InconsistentVersionWarning

    path = _folder(home, version.task) / version.scope / version.version / "model.skops"
    try:
        named = skops.io.get_untrusted_types(file=path)
        trusted = [name for name in named if name.startswith(TRUSTED) or name in TRUSTED_TYPES]
        with warnings.catch_warnings(action="error", category=InconsistentVersionWarning):
            return dict(skops.io.load(path, trusted=trusted))
    except Exception as error:
        raise OffblockError(
            f"Model {version.version} cannot be loaded ({error}). `offblock run` retrains it."
        ) from error


def versions(home: Home, task: str) -> list[Version]:
    paths = sorted(_folder(home, task).glob("*/[!.]*/version.json"))
    return [Version(**store.read_json(path)) for path in paths]


def find(home: Home, task: str, scope: str, name: str) -> Version | None:
    path = _folder(home, task) / scope / name / "version.json"
    return Version(**store.read_json(path)) if path.exists() else None


def decisions(home: Home, task: str) -> list[Decision]:
    return [Decision(**entry) for entry in _journal(home, task).entries()]


def decide(home: Home, new: Version, at: datetime, action: str, reason: str) -> None:
    """Make `new` the champion of its scope."""
    old = champions(home, new.task).get(new.scope)
    decision = Decision(
        new.scope, clock.iso(at), action, new.version, old.version if old else None, reason
    )
    _journal(home, new.task).append(asdict(decision))


def champions(home: Home, task: str) -> dict[str, Version]:
    """The version in use, by scope."""
    latest = {decision.scope: decision.version for decision in decisions(home, task)}
    found = {scope: find(home, task, scope, name) for scope, name in latest.items()}
    return {scope: version for scope, version in found.items() if version}


def mart_rows(home: Home, task: str) -> dict[str, list[dict[str, Any]]]:
    """The task's rows of the two registry marts."""
    in_use = champions(home, task).values()
    hidden = ("code_version", "data_digest", "last_load_id")
    return {
        "marts.model_versions": [
            {
                name: json.dumps(value) if isinstance(value, dict) else value
                for name, value in asdict(version).items()
                if name not in hidden
            }
            | {"is_champion": any(version.version == used.version for used in in_use)}
            for version in versions(home, task)
        ],
        "marts.model_decisions": [
            asdict(decision) | {"decision_id": number}
            for number, decision in enumerate(decisions(home, task), 1)
        ],
    }


def _folder(home: Home, task: str) -> Path:
    return home.records / "models" / task


def _journal(home: Home, task: str) -> store.Journal:
    return store.Journal(home.records / "decisions" / task)
