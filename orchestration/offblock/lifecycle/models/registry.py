"""The records of trained models."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from offblock.base import store
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.lifecycle.models import decisions

# A model file may hold only these libraries' types. It is never unpickled.
TRUSTED = ("offblock_ml.", "sklearn.", "numpy.", "scipy.sparse.", "scipy.special.")
# scikit-learn's trees keep a function in a `partial`. skops checks that function like any type.
TRUSTED_TYPES = ("functools.partial",)
# Ends the message about a version that cannot serve. Callers with another remedy remove it.
REMEDY = "`offblock run` retrains it."


@dataclass(frozen=True)
class Version:
    task: str
    scope: str
    recipe: str
    trained_at: str
    first_date: str | None
    last_date: str | None
    training_rows: int
    features: list[str]
    settings: dict[str, Any]
    seed: int | None
    metrics: dict[str, Any]
    """Each recipe's results in the latest contest."""
    training_metrics: dict[str, float]
    libraries: dict[str, str]
    is_simulated: bool
    code_version: str
    data_digest: str
    last_load_id: int
    kind: str = "trained"
    """`trained`, `shadow` or `recalibrated`."""
    log_odds_shift: float = 0.0
    calibrated_from_date: str | None = None
    version: str = ""
    fitted_as: str = ""
    """The version that holds the model file. A recalibration shares its parent's."""

    def summary(self, prefix: str = "") -> dict[str, float | int | str]:
        """What a training step reports."""
        held_back = self.metrics.get(self.recipe, {})
        return {
            f"{prefix}model": f"{self.version} ({self.recipe})",
            f"{prefix}training rows": self.training_rows,
            **{f"{prefix}held-back {name}": value for name, value in held_back.items()},
        }


def save(home: Home, version: Version, estimators: dict[str, Any] | None = None) -> Version:
    """Name and store a version, with its estimators by recipe unless it shares another's."""
    import zipfile

    import skops.io

    serial = 1 + max(map(_serial, _names(home, version.task, version.scope)), default=0)
    name = _name(version.task, version.scope, serial)
    version = replace(version, version=name, fitted_as=name if estimators else version.fitted_as)
    with store.atomically(folder(home, version)) as scratch:
        store.write_json(scratch / "version.json", asdict(version))
        if estimators:
            skops.io.dump(estimators, scratch / "model.skops", compression=zipfile.ZIP_DEFLATED)
    return version


def load(home: Home, version: Version) -> dict[str, Any]:
    """A version's estimators. Raises if the file is damaged or another library version made it."""
    import warnings

    import skops.io
    from sklearn.exceptions import InconsistentVersionWarning

    path = folder(home, version).with_name(version.fitted_as) / "model.skops"
    try:
        named = skops.io.get_untrusted_types(file=path)
        trusted = [name for name in named if name.startswith(TRUSTED) or name in TRUSTED_TYPES]
        with warnings.catch_warnings(action="error", category=InconsistentVersionWarning):
            return dict(skops.io.load(path, trusted=trusted))
    except Exception as error:
        raise OffblockError(
            f"Model {version.version} cannot be loaded ({error}). {REMEDY}"
        ) from error


def folder(home: Home, version: Version) -> Path:
    return _root(home) / version.task / version.scope / version.version


def find(home: Home, task: str, scope: str, name: str) -> Version | None:
    path = _root(home) / task / scope / name / "version.json"
    return Version(**store.read_json(path)) if path.exists() else None


def named(home: Home, name: str) -> Version:
    """The version of that name, in any task."""
    for task, scope in decisions.scopes(home):
        if name in _names(home, task, scope) and (version := find(home, task, scope, name)):
            return version
    raise OffblockError(f"There is no model version {name!r}. `offblock models --all` lists them.")


def versions(home: Home, task: str, scope: str = "*", after: int = 0) -> list[Version]:
    """Those with a serial number above `after`, oldest first."""
    folders = (_root(home) / task).glob(f"{scope}/[!.]*[0-9]")
    numbered = sorted((_serial(each.name), each) for each in folders)
    return [Version(**store.read_json(f / "version.json")) for n, f in numbered if n > after]


def first(home: Home, task: str, scope: str) -> Version | None:
    return find(home, task, scope, _name(task, scope, 1))


def champions(home: Home, task: str) -> dict[str, Version]:
    """The version in use, by scope."""
    found = (find(home, task, d.scope, d.version) for d in decisions.standing(home, task))
    return {version.scope: version for version in found if version}


def _names(home: Home, task: str, scope: str) -> list[str]:
    return [path.name for path in (_root(home) / task / scope).glob("[!.]*[0-9]")]


def _name(task: str, scope: str, serial: int) -> str:
    return f"{task}-{scope}-{serial:04d}"


def _serial(name: str) -> int:
    return int(name.rpartition("-")[2])


def _root(home: Home) -> Path:
    return home.records / "models"
