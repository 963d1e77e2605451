"""Loads `project/definitions.py`. A mistake there fails the project, and nothing else."""

import runpy
import traceback

import dagster as dg

from offblock.base.home import Home

FILE = "definitions.py"


def load(home: Home, own: dg.Definitions) -> dg.Definitions:
    """The file's `defs`, if they fit beside `own`. Otherwise an asset that fails with the cause."""
    if not (path := home.project / FILE).exists():
        return dg.Definitions()
    try:
        found = runpy.run_path(str(path)).get("defs")
        if not isinstance(found, dg.Definitions):
            return _failing(f"project/{FILE} must set `defs = dg.Definitions(...)`.")
        merged = dg.Definitions.merge(own, found)
        merged.resolve_asset_graph()
        dg.Definitions.validate_loadable(merged)
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
        line = f", line {frames[-1].lineno}" if frames else ""
        return _failing(f"project/{FILE}{line}: {type(error).__name__}: {error}")
    return found


def selection(users: dg.Definitions) -> dg.AssetSelection:
    """What of them runs with every night: each asset and check, unless it is partitioned."""
    graph = users.resolve_asset_graph()
    keys = [key for key in graph.materializable_asset_keys if not graph.get(key).is_partitioned]
    checks = [key for key in graph.asset_check_keys if not graph.get(key.asset_key).is_partitioned]
    return dg.AssetSelection.assets(*keys) | dg.AssetSelection.checks(*checks)


def _failing(cause: str) -> dg.Definitions:
    @dg.asset(key=["project", "definitions"], group_name="project", description=cause)
    def definitions() -> None:
        raise dg.Failure(cause, allow_retries=False)

    return dg.Definitions(assets=[definitions])
