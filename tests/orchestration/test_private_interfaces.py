"""One module uses private parts of Dagster. These tests fail if it is joined, or if they change."""

import inspect
import re

import pytest
from dagster_celery import core_execution_loop, executor, make_app, tasks

from offblock.base.code_version import PACKAGE

PRIVATE = re.compile(
    r"^\s*(?:from|import) "
    r"(?:dagster.*[. ]_|dagster_celery|dagster_dbt\.|dbt\.(?!cli.main import dbtRunner))",
    re.M,
)


def test_only_the_cluster_imports_private_parts():
    users = [path for path in PACKAGE.rglob("*.py") if PRIVATE.search(path.read_text())]
    assert users == [PACKAGE / "defs" / "cluster.py"]


@pytest.mark.parametrize(
    ("function", "parameters"),
    [
        (executor._submit_task, "app plan_context step queue priority known_state"),
        (executor.CeleryExecutor.__init__, "self retries broker backend include config_source"),
        (executor.CeleryExecutor.execute, "self plan_context execution_plan"),
        (executor.CeleryExecutor.for_cli, "broker backend include config_source"),
        (
            core_execution_loop.core_celery_execution_loop,
            "job_context execution_plan step_execution_fn",
        ),
        (make_app.make_app, "app_args"),
        (tasks.create_task, "celery_app task_kwargs"),
    ],
)
def test_their_signatures_are_those_that_it_calls(function, parameters):
    assert list(inspect.signature(function).parameters) == parameters.split()


def test_the_loop_asks_a_step_s_result_only_for_what_ours_has():
    source = inspect.getsource(core_execution_loop.core_celery_execution_loop)
    assert set(re.findall(r"\bresult\.(\w+)", source)) == {"ready", "get", "revoke"}
