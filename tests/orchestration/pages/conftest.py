import time
from datetime import timedelta

import pytest
from starlette.testclient import TestClient

from offblock.web.app import create
from tests.published import AS_OF, everything, publish


@pytest.fixture(scope="session")
def open_pages():
    def client(home, age=timedelta(minutes=5)):
        return TestClient(create(home, lambda: AS_OF + age), base_url="http://127.0.0.1")

    return client


@pytest.fixture(scope="session")
def full_home(new_cli):
    home = new_cli().home
    publish(home, **everything())
    return home


@pytest.fixture(scope="session")
def pages(open_pages, full_home):
    return open_pages(full_home)


@pytest.fixture(scope="session")
def lineage(pages):
    """Traced as the server has it traced, in a process of its own."""
    while (graph := pages.app.state.tracer.graph()) is None:
        time.sleep(0.1)
    return graph
