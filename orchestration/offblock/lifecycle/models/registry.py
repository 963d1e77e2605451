"""The records of trained models."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from offblock.base import store
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.lifecycle.models import decisions
from offblock.records import loads

if TYPE_CHECKING:
    import pandas as pd

CHALLENGER = "challenger"
PROBED = "probed chance"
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
    """`trained`, `challenger`, `shadow` or `recalibrated`."""
    log_odds_shift: float = 0.0
    calibrated_from_date: str | None = None
    calibration_days: int | None = None
    """On at most how many of the latest days the shift is fitted."""
    version: str = ""
    fitted_as: str = ""
    """The version that holds the model file. A recalibration shares its parent's, and a champion
    that of the same night's challenger."""

    def summary(self) -> dict[str, float | int | str]:
        """What a training step reports."""
        held_back = self.metrics.get(self.recipe, {})
        return {
            "model": f"{self.version} ({self.recipe})",
            "training rows": self.training_rows,
            **{f"{name}, latest contest": value for name, value in held_back.items()},
        }


@dataclass(frozen=True)
class Fitted:
    """What is stored beside a version that has a model file of its own."""

    estimators: dict[str, Any]
    """By recipe."""
    meanings: dict[str, str]
    """Of its inputs, as `warehouse.meanings` gives them."""
    probe: "pd.DataFrame"
    """A few rows of inputs with the `PROBED` chances, by which other code shows that it agrees."""
    kinds: tuple[str, ...]
    """Of the loads that it learned from."""


def save(home: Home, version: Version, fitted: Fitted | None = None) -> Version:
    """Name and store a version. Challengers are numbered apart, by recipe."""
    import zipfile

    import skops.io

    series = _series(
        version.task, version.scope, version.recipe if version.kind == CHALLENGER else ""
    )
    taken = _numbered(home, version.task, version.scope, series)
    name = f"{series}-{1 + max(taken, default=0):04d}"
    version = replace(version, version=name, fitted_as=name if fitted else version.fitted_as)
    with store.atomically(folder(home, version)) as scratch:
        store.write_json(scratch / "version.json", asdict(version))
        if fitted:
            model = scratch / "model.skops"
            skops.io.dump(fitted.estimators, model, compression=zipfile.ZIP_DEFLATED)
            store.write_json(
                scratch / "inputs.json",
                {
                    "meanings": fitted.meanings,
                    "kinds": fitted.kinds,
                    "retracted": loads.retracted_ids(home),
                },
            )
            fitted.probe.to_json(scratch / "probe.json.gz", orient="table", double_precision=15)
    return version


def meanings(home: Home, version: Version) -> dict[str, str] | None:
    """None if the version does not record them."""
    path = _fitted_folder(home, version) / "inputs.json"
    return store.read_json(path)["meanings"] if path.exists() else None


def retracted_lessons(home: Home, version: Version) -> list[int]:
    """The loads that it could learn from, and that have been retracted since."""
    path = _fitted_folder(home, version) / "inputs.json"
    inputs = store.read_json(path) if path.exists() else {}
    known = inputs.get("retracted", ()), inputs.get("kinds", ())
    return loads.retracted_since(home, version.last_load_id, *known)


def probe(home: Home, version: Version) -> "pd.DataFrame":
    import pandas as pd

    return pd.read_json(_fitted_folder(home, version) / "probe.json.gz", orient="table")


def load(home: Home, version: Version) -> dict[str, Any]:
    """A version's estimators. Raises if the file is damaged or another library version made it."""
    import warnings

    import skops.io
    from sklearn.exceptions import InconsistentVersionWarning

    path = _fitted_folder(home, version) / "model.skops"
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
        if name in names(home, task, scope) and (version := find(home, task, scope, name)):
            return version
    raise OffblockError(f"There is no model version {name!r}. `offblock models --all` lists them.")


def versions(
    home: Home, task: str, scope: str = "*", without: Collection[str] = ()
) -> list[Version]:
    """Oldest first. Those named in `without` are not even opened."""
    folders = (_root(home) / task).glob(f"{scope}/[!.]*[0-9]")
    found = (
        Version(**store.read_json(f / "version.json")) for f in folders if f.name not in without
    )
    return sorted(found, key=lambda v: (v.trained_at, v.kind != CHALLENGER, _serial(v.version)))


def first(home: Home, task: str, scope: str) -> Version | None:
    return find(home, task, scope, f"{_series(task, scope)}-0001")


def last_challenger(home: Home, task: str, scope: str, recipe: str) -> Version | None:
    taken = _numbered(home, task, scope, _series(task, scope, recipe))
    return find(home, task, scope, taken[max(taken)]) if taken else None


def champions(home: Home, task: str) -> dict[str, Version]:
    """The version in use, by scope."""
    found = (find(home, task, d.scope, d.version) for d in decisions.standing(home, task))
    return {version.scope: version for version in found if version}


def names(home: Home, task: str, scope: str) -> list[str]:
    return [path.name for path in (_root(home) / task / scope).glob("[!.]*[0-9]")]


def _numbered(home: Home, task: str, scope: str, series: str) -> dict[int, str]:
    return {_serial(n): n for n in names(home, task, scope) if n.rpartition("-")[0] == series}


def _series(task: str, scope: str, recipe: str = "") -> str:
    return f"{task}-{scope}-{recipe}".removesuffix("-")


def _fitted_folder(home: Home, version: Version) -> Path:
    return folder(home, version).with_name(version.fitted_as)


def _serial(name: str) -> int:
    return int(name.rpartition("-")[2])


def _root(home: Home) -> Path:
    return home.records / "models"
