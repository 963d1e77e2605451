from datetime import date

import pytest

from offblock.simulators.istanbul.world import simulate
from tests.collecting import rig


@pytest.fixture(scope="session")
def world():
    return simulate(date(2026, 7, 10), date(2026, 7, 17))


@pytest.fixture
def server(home, world):
    with rig(home, "2026-07-14T09:00Z", world) as running:
        yield running
