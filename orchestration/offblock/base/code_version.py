"""Fingerprints of the installed code. What was derived by other code is derived again."""

import ast
import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

import offblock_expectations
import offblock_ml

PACKAGE = Path(__file__).parents[1]
# Beside the package in a wheel; at the top of a checkout.
DBT_PROJECT = next(
    folder
    for folder in (PACKAGE / "dbt_project", PACKAGE.parents[1] / "dbt_project")
    if folder.is_dir()
)
READING_PACKAGES = ("chardet", "metar", "python-calamine")


def digest(*parts: object) -> str:
    """A short, stable hash of the parts' text."""
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()[:16]


def _of_python(*paths: Path) -> str:
    """A hash of the code in these files and folders, less comments, docstrings and layout."""
    texts = []
    for file in (file for path in paths for file in sorted(path.rglob("*.py")) or [path]):
        tree = ast.parse(file.read_bytes())
        for node in ast.walk(tree):
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
                node.value.value = ""
        texts.append(ast.dump(tree))
    return digest(*texts)


@cache
def of_dbt_files() -> str:
    """A hash of the dbt project's text, comments included, which names its parsed copy."""
    folders = ("models", "macros", "tests")
    paths = [
        *DBT_PROJECT.glob("[!.]*.yml"),
        *(p for f in folders for p in (DBT_PROJECT / f).rglob("*")),
    ]
    files = [path for path in sorted(paths) if path.is_file()]
    texts = (f"{path.relative_to(DBT_PROJECT)}\0{path.read_text('utf-8')}" for path in files)
    return digest(*texts, *map(version, ("dbt-core", "dbt-duckdb")))


@cache
def of_parsers() -> str:
    ingest = (PACKAGE / "ingest" / name for name in ("parsing", "sources", "files.py", "pulls.py"))
    shared = (PACKAGE / "warehouse" / name for name in ("batches.py", "restatements.py"))
    airport_ids = (PACKAGE / "ingest/parsing/bts_airport_ids.csv").read_bytes()
    tables = of_reference(), of_carriers(), airport_ids
    return digest(_of_python(*ingest, *shared), *tables, *map(version, READING_PACKAGES))


@cache
def of_reference() -> str:
    packages = map(version, ("airportsdata", "neobase", "holidays"))
    return digest(_of_python(PACKAGE / "base" / "airports.py"), *packages)


@cache
def of_carriers() -> str:
    folder = PACKAGE / "base" / "carriers"
    return digest(_of_python(folder), *(path.read_bytes() for path in sorted(folder.glob("*.csv"))))


@cache
def of_contracts() -> str:
    libraries = map(version, ("great-expectations", "duckdb"))
    return digest(_of_python(Path(offblock_expectations.__file__).parent), *libraries)


@cache
def of_estimators() -> str:
    recipes = sorted(PACKAGE.glob("products/*/learning.py"))
    return _of_python(Path(offblock_ml.__file__).parent, *recipes)


def of_night() -> str:
    """Of the SQL and the estimators. After either changes, a rescore may need a night first."""
    return digest(of_dbt_files(), of_estimators())
