"""A retracted file, or a cancellation, reaches the models and all that was issued."""

import json
from dataclasses import replace
from datetime import date

import pytest
from starlette.testclient import TestClient

from offblock.lifecycle.models import decisions
from offblock.simulators import airline
from offblock.web.app import create
from tests.support import load_frame, night, utc

AS_OF, DAY = "2022-07-01T03:00Z", "2022-07-22"


def handed_on(cli):
    return json.loads((cli.home.published / "load_factor_scores.json").read_text())


def chances(cli):
    return {score["flight_no"]: score["probability"] for score in handed_on(cli)["scores"]}


def run(cli, as_of=AS_OF):
    night(cli.home, as_of, select=["load_factor"])


@pytest.fixture(scope="module")
def export():
    return airline.simulate(end=date(2022, 7, 31)).exported_on(date(2022, 7, 1))


@pytest.fixture(scope="module")
def clean(new_cli, export):
    cli = new_cli()
    export.load_into(cli.home)
    run(cli)
    return cli


def test_after_a_retraction_the_scores_are_those_of_a_home_that_never_had_the_file(
    cli, export, clean
):
    export.load_into(cli.home)
    days = export.flight_day.copy()
    is_wrong = days.passengers.notna() & (days.index % 4 > 0)
    days.loc[is_wrong, ["passengers", "load_factor"]] = (
        days.capacity[is_wrong].to_frame().assign(x=1.0).to_numpy()
    )
    days.loc[(days.date == DAY) & (days.flight_no == "OB110"), "flight_no"] = "ONLY1"
    replace(export, flight_day=days).load_into(cli.home)
    wrong = cli("loads", "--csv").rows[-1]["load"]
    cli("run", "--as-of", AS_OF, "-s", "load_factor", ok=False)  # ONLY1 has no snapshot.
    assert "ONLY1" in chances(cli)
    assert sum(chances(cli).values()) > 1.3 * sum(chances(clean).values())
    (held,) = cli.sql(
        "select version, scope from model_versions where is_champion and scope like 'D%'"
    )
    cli("models", "promote", held["version"])

    cli("loads", "retract", wrong)
    assert "is retracted" in cli("models", "promote", held["version"], ok=False).err
    run(cli)
    last = decisions.latest(cli.home, "load_factor", held["scope"])
    assert last.version != held["version"]
    assert last.is_held
    cli("models", "release")
    assert chances(cli).keys() == chances(clean).keys()
    assert sum(chances(cli).values()) == pytest.approx(sum(chances(clean).values()), rel=0.15)
    assert {score["revision"] for score in handed_on(cli)["scores"]} == {2}
    assert [row["flight_no"] for row in handed_on(cli)["withdrawn"]] == ["ONLY1"]
    assert "ONLY1" not in cli("bookings", "scores").out

    issued = sorted(cli.home.records.glob("predictions/*/*/*"))
    run(cli)
    assert sorted(cli.home.records.glob("predictions/*/*/*")) == issued


def test_a_leg_cancelled_after_it_was_scored_is_not_left_to_close(clean, export):
    flight = max(chances(clean), key=chances(clean).get)
    days = export.flight_day
    own = days[(days.date == DAY) & (days.flight_no == flight)]
    load_frame(
        clean.home, own.assign(cancelled=1, export_date="2022-07-01"), "bookings", is_simulated=True
    )
    run(clean, "2022-07-01T09:00Z")
    rows = clean.sql(f"from load_factor_scores where flight_no = '{flight}' order by revision")
    assert [(r["should_close"], r["is_withdrawn"]) for r in rows] == [
        ("true", "false"),
        ("false", "true"),
    ]
    assert flight not in chances(clean)
    pages = TestClient(create(clean.home, lambda: utc("2022-07-01T10:00Z")), "http://localhost")
    for address in "/load-factor", f"/load-factor/{rows[0]['leg_id']}":
        assert "the flight is cancelled" in pages.get(address).raise_for_status().text
