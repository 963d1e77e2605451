"""Fingerprints of the installed code. What was derived by other code is derived again."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

import offblock_ml

PACKAGE = Path(__file__).parents[1]
# Beside the package in a wheel; at the top of a checkout.
DBT_PROJECT = next(
    folder
    for folder in (PACKAGE / "dbt_project", PACKAGE.parents[1] / "dbt_project")
    if folder.is_dir()
)


def digest(*parts: object) -> str:
    """A short, stable hash of the parts' text."""
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()[:16]


def _of_files(*folders: Path) -> str:
    paths = [p for folder in folders for p in sorted(folder.rglob("*"))]
    wanted = [p for p in paths if p.suffix in {".py", ".sql", ".yml"}]
    return digest(*(f"{p.name}\0{p.read_text(encoding='utf-8')}" for p in wanted))


@cache
def of_dbt() -> str:
    return digest(
        _of_files(DBT_PROJECT / "models", DBT_PROJECT / "macros"),
        (DBT_PROJECT / "dbt_project.yml").read_text(encoding="utf-8"),
        *map(version, ("dbt-core", "dbt-duckdb")),
    )


@cache
def of_parsers() -> str:
    return digest(
        _of_files(PACKAGE / "ingest", DBT_PROJECT / "models" / "raw"),
        (PACKAGE / "base" / "airports.py").read_text(encoding="utf-8"),
        *map(version, ("airportsdata", "metar")),
    )


@cache
def of_warehouse() -> str:
    return digest(
        of_dbt(),
        of_parsers(),
        _of_files(PACKAGE / "warehouse"),
        *map(version, ("duckdb", "holidays")),
    )


@cache
def of_models() -> str:
    return digest(
        of_warehouse(), _of_files(Path(offblock_ml.__file__).parent, PACKAGE / "products")
    )
