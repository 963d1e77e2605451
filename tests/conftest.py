import contextlib
import csv
import gc
import inspect
import io
import os
from dataclasses import dataclass

import pytest

import offblock  # noqa: F401  (switches telemetry off before any library is imported)
from offblock.base.home import Home
from offblock.cli import main

# As the command does: the libraries' objects are many, and none of them is garbage.
gc.set_threshold(200_000, 50, 100)

SLOWEST = (
    "faults",
    "nightly",
    "upgrade",
    "user_project",
    "dagster_graph",
    "dbt_project",
    "cluster",
    "record_safety",
    "load_factor_nights",
    "end_to_end",
    "replay",
    "properties",
)


def pytest_collection_modifyitems(items):
    """Start the slowest files first, so that no worker is left with one at the end."""
    items.sort(key=lambda item: item.path.stem.removeprefix("test_") not in SLOWEST)


@pytest.fixture(scope="session", autouse=True)
def shared_cache(tmp_path_factory):
    """Parse the dbt project once for all homes and all workers."""
    base = tmp_path_factory.getbasetemp()
    root = base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base
    os.environ.setdefault("OFFBLOCK_CACHE", str(root / "cache"))
    os.environ["OFFBLOCK_HOME"] = str(base / "unused-home")


@pytest.fixture(scope="session", autouse=True)
def quick_stacks():
    """dbt inspects the call stack, and a frame of xdist's that has no file makes that slow."""
    for frame in inspect.stack(0):
        inspect.modulesbyfile.setdefault(frame.filename, "__main__")


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def rows(self):
        return list(csv.DictReader(io.StringIO(self.out)))


class Cli:
    """Calls `offblock` in this process, which saves importing its libraries for every call."""

    def __init__(self, root):
        self.home = Home(root)

    def __call__(self, *arguments, ok=True):
        out, err, code = io.StringIO(), io.StringIO(), 0
        with (
            pytest.MonkeyPatch.context() as patch,
            contextlib.redirect_stdout(out),
            contextlib.redirect_stderr(err),
        ):
            patch.setenv("OFFBLOCK_HOME", str(self.home.root))
            try:
                main([str(argument) for argument in arguments])
            except SystemExit as stop:
                code = stop.code or 0
        assert (code == 0) == ok, f"exit {code}\n{out.getvalue()}\n{err.getvalue()}"
        return Result(code, out.getvalue(), err.getvalue())

    def sql(self, query):
        return self("sql", "--csv", query).rows

    def value(self, query):
        (row,) = self.sql(query)
        (cell,) = row.values()
        return cell


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path / "home")


@pytest.fixture
def home(cli):
    return cli.home


@pytest.fixture(scope="session")
def new_cli(tmp_path_factory):
    """For fixtures that several tests share."""
    return lambda: Cli(tmp_path_factory.mktemp("home"))
