"""Two nights at a revenue desk whose exports have cabins, classes, fares and groups."""

import csv
import io
import json
from datetime import date
from statistics import median
from types import SimpleNamespace

import pytest
from starlette.testclient import TestClient

from offblock.simulators import airline as simulator
from offblock.simulators.airline_world import OVERBOOKING, SHOW_RATE
from offblock.web.app import create
from tests.published import MARKUP
from tests.support import night

NOTE = f"=1+1 {MARKUP}"


def handed_on(home):
    return json.loads((home.published / "load_factor_scores.json").read_text())


def listed(cli):
    return {
        (r["departure_date"], r["flight_no"]): r for r in cli("bookings", "actions", "--csv").rows
    }


@pytest.fixture(scope="module")
def desk(new_cli):
    cli, seen = new_cli(), SimpleNamespace()
    airline = simulator.simulate_classes(start=date(2022, 2, 15), end=date(2022, 8, 20))
    airline.exported_on(date(2022, 7, 1)).load_into(cli.home)
    seen.advice = cli("run", "--as-of", "2022-07-01T03:00Z").err
    seen.scores = cli.sql("from load_factor_scores order by all")
    seen.first, seen.handed = listed(cli), handed_on(cli.home)
    seen.mart = cli.sql("from load_factor_actions order by rank")
    cli("bookings", "override", "2022-07-22", "ob110", "--action", "close", "--note", NOTE)
    cli("bookings", "override", "2022-07-22", "ob111", "--action", "close")
    cli("bookings", "overrides", "withdraw", 2)

    airline.exported_on(date(2022, 7, 23)).load_into(cli.home)
    night(cli.home, "2022-07-23T03:00Z")
    seen.cli, seen.pages = cli, TestClient(create(cli.home), base_url="http://127.0.0.1")
    return seen


def test_actions_are_ranked_by_money_and_the_same_everywhere(desk):
    rows = list(desk.first.values())
    gains = [float(row["revenue_gain"]) for row in rows]
    assert len(gains) > 5
    assert gains == sorted(gains, reverse=True)
    assert gains[0] > 0
    assert [row | {"predicted_at": ""} for row in rows] == [
        row | {"predicted_at": ""} for row in desk.mart
    ]
    assert [row["revenue_gain"] for row in desk.handed["actions"]] == gains
    for row in rows:
        assert (row["action"], row["fare_class"]) == ("close", "Q")
        assert float(row["decision_probability"]) > float(row["threshold"])
        assert "its usual pace" in row["reason"]
    download = desk.pages.get("/load-factor/actions.csv").content.decode("utf-8-sig")
    assert list(csv.DictReader(io.StringIO(download))) == list(listed(desk.cli).values())


def test_scores_decide_by_their_fares_and_stay_as_issued(desk):
    assert len({row["close_threshold"] for row in desk.scores}) > 5
    for row in desk.scores:
        assert (row["should_close"] == "true") == (float(row["close_gain"]) >= 0)
    query = "from load_factor_scores where departure_date = '2022-07-22' order by all"
    assert desk.cli.sql(query) == desk.scores


def test_the_booking_limit_and_the_show_rate_are_read_from_recent_departures(desk):
    rows = desk.cli.sql("select distinct booking_limit_ratio, show_ratio from load_factor_classes")
    for name, simulated in ("booking_limit_ratio", OVERBOOKING), ("show_ratio", SHOW_RATE):
        assert median(float(row[name]) for row in rows) == pytest.approx(simulated, abs=0.006)


def test_an_override_counts_at_once_and_until_it_is_withdrawn(desk):
    cli, (leg, row) = desk.cli, next(iter(listed(desk.cli).items()))
    number = cli("bookings", "override", *leg, "--action", "close").out.split()[1].rstrip(":")
    assert leg not in listed(cli)
    assert "Analyst" in desk.pages.get(f"/load-factor/{row['leg_id']}").text
    cli("bookings", "overrides", "withdraw", number)
    assert listed(cli)[leg] == row
    assert "withdrawn already" in cli("bookings", "overrides", "withdraw", number, ok=False).err


def test_a_file_of_overrides_is_taken_whole_or_not_at_all(desk, tmp_path):
    cli, path = desk.cli, tmp_path / "overrides.csv"
    good = (
        "Date;Flight;Action;Note\n2022-08-13;ob120;Close;\n2022-08-13;OB120;Keep open;Fuar, İzmir\n"
    )
    for bad, cause in ("OB121;shut", "close, keep-open"), ("XX1;close", "No flight XX1"):
        path.write_text(f"{good}2022-08-13;{bad};\n", encoding="utf-8")
        assert cause in cli("bookings", "overrides", "import", path, ok=False).err
    assert not cli("bookings", "overrides", "--date", "2022-08-13", "--csv").rows
    path.write_text(good, encoding="utf-8")
    assert "recorded: 2" in cli("bookings", "overrides", "import", path).out
    assert "recorded: 0" in cli("bookings", "overrides", "import", path).out
    (standing,) = cli("bookings", "overrides", "--date", "2022-08-13", "--csv").rows
    assert (standing["action"], standing["note"]) == ("keep-open", "Fuar, İzmir")
    for rows in (
        cli("bookings", "scores", "--csv").rows,
        desk.pages.get("/api/load-factor").json()["scores"],
    ):
        assert {r["flight_no"]: r["override"] for r in rows if r["override"]} == {
            "OB120": "keep-open"
        }


def test_a_withdrawn_override_leaves_its_flight_as_not_acted_on(desk):
    acted = desk.cli.sql("select flight_no, override from load_factor_outcomes where is_acted_on")
    assert acted == [{"flight_no": "OB110", "override": "close"}]


def test_a_month_is_reviewed_by_route_and_by_override(desk):
    def part(name):
        return desk.cli("bookings", "review", "--month", "2022-07", "--part", name, "--csv").rows

    model, by_ratio, rule = part("summary")
    assert int(by_ratio["missed_closes"]) < int(model["missed_closes"])
    assert (model["decided_by"], rule["decided_by"]) == ("Model", "Pickup rule")
    missed = "from load_factor_outcomes where is_full and not should_close and not is_acted_on"
    assert model["missed_closes"] == desk.cli.value(f"select count(*) {missed}")
    assert sum(int(row["missed_closes"]) for row in part("routes")) == int(model["missed_closes"])
    (followed,) = part("overrides")
    assert (followed["flight_no"], followed["note"]) == ("OB110", f"'{NOTE}")
    assert float(followed["load_factor"]) > 0
    page = desk.pages.get("/load-factor/review").text
    assert "July 2022" in page
    assert "&lt;img" in page
    assert MARKUP not in page
    assert "Some did from" in desk.cli("bookings", "review", "--month", "2021-01", ok=False).err


def test_search_finds_cities(desk):
    found = desk.cli("bookings", "actions", "--search", "antalya", "--csv").rows
    assert {row["route"] for row in found} == {"IST-AYT"}
    scores = desk.pages.get("/api/load-factor?q=ankara").json()["scores"]
    assert {row["route"] for row in scores} == {"IST-ESB"}


def test_a_home_with_only_bookings_opens_on_them(desk):
    assert "bookings actions" in desk.advice
    assert "offblock board" not in desk.advice
    reply = desk.pages.get("/")
    assert reply.url.path == "/load-factor"
    assert "Show them all" in reply.text
    assert ">Departures<" not in reply.text
