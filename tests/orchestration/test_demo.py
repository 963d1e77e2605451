"""What the demo may clear, and a home that stands still. `.ci/check-wheel` runs the demo itself."""

import pytest

from offblock.base import settings
from offblock.cli.demo import history
from offblock.records import loads
from tests.support import load_frame, movements


class Stopped(Exception):
    pass


@pytest.fixture
def start(cli, monkeypatch):
    """Runs the demo until it has loaded its data, for which a small file stands in."""

    def stop(home, say):
        raise Stopped

    def started():
        with pytest.raises(Stopped):
            cli("demo")

    monkeypatch.setattr(history, "load", lambda home: load_frame(home, movements(days=1)))
    monkeypatch.setattr(history, "replay", stop)
    return started


def test_the_demo_replaces_its_own_records_and_never_a_users(cli, home, start):
    start()
    start()
    assert loads.last_id(home) == 1
    assert settings.load(home).as_of == history.AS_OF
    load_frame(home, movements(days=2))
    assert "holds your own records" in cli("demo", ok=False).err
    assert len(loads.active(home)) == 2


def test_the_demo_keeps_a_users_settings(home, start):
    home.root.mkdir()
    home.settings_file.write_text("nightly_hour = 4\n")
    start()
    assert home.settings_file.read_text() == "nightly_hour = 4\n"


def test_a_home_that_stands_still_is_built_as_of_that_time_unless_another_is_named(cli, home):
    load_frame(home, movements(days=3))
    home.settings_file.write_text("as_of = 2024-03-02T12:00:00+03:00\n")
    assert "As of 2024-03-02T09:00:00Z" in cli("build", "--select", "core").out
    assert settings.given_as_of(home, "2024-03-03") == "2024-03-03"


def test_a_time_to_stand_still_at_needs_its_offset(cli, home):
    home.root.mkdir()
    home.settings_file.write_text("as_of = 2024-03-02T12:00:00\n")
    assert "as_of: Input should have timezone info" in cli("rescore", ok=False).err
