"""The board of a network, on its pages and at the terminal."""

import re
from datetime import date, timedelta

import pytest

from offblock.pages import listing
from offblock.warehouse.connection import connect
from tests.orchestration.pages.test_views import listed, text
from tests.published import AS_OF, BIG_ID, build, departure, publish

NETWORK = ["ORD", "MDW", "BOS", "LAX", "SFO", "SEA", "DEN", "ATL"]
NEW = {
    "arrival_probability": 0.44, "ladder_arrival_probability": 0.3, "arrival_median_minutes": 11,
    "arrival_p90_minutes": 52, "cancellation_probability": 0.023, "inbound_id": BIG_ID,
    "ladder_cancellation_probability": 0.01, "inbound_flight": "B6 9", "inbound_probability": 0.81,
    "reasons": "raises risk: the inbound is late; lowers risk: this flight is usually on time",
}  # fmt: skip


def flight(flight_id, number, destination, hours, probability, **others):
    own = {"airport": "JFK", "carrier": "B6", "is_simulated": False, "model_version": "net-1"}
    return departure(flight_id, number, destination, hours, probability, **own | others)


def network():
    model = {"task": "delay", "is_champion": True, "is_simulated": False, "recipe": "blend"}
    model |= {"features": ["a"], "trained_at": AS_OF}
    judged = {"is_simulated": False, "flight_date": date(2024, 5, 5), "lead_time": "under 1 h"}
    judged |= {"flights": 100, "late_share": 0.2, "mean_probability": 0.2, "ladder_brier": 0.2}
    others = {"arrivals": 90, "late_arrival_share": 0.5, "mean_arrival_probability": 0.3}
    others |= {"scheduled_flights": 104, "cancelled_share": 0.038}
    others |= {"mean_cancellation_probability": 0.012}
    alert = {"task": "delay", "monitor": "calibration", "is_simulated": False, "raised_at": AS_OF}
    return {
        "builds": [build("delay")],
        "delay_board": [
            flight(1, "1160", "VCE", -3, 0.99),
            flight(2, "116", "NAP", 2, 0.4, **NEW),
            flight(3, "5", "SJU", 4, 0.1),
            flight(4, "6", "SAN", 8, 0.6),
            flight(BIG_ID, "9", "JFK", 1, 0.2, airport="BOS"),
            flight(5, "1", "JFK", 1, 0.2, airport="PDX", model_version="own-1"),
            *(flight(10 + n, "7", "JFK", 1, 0.2, airport=code) for n, code in enumerate(NETWORK)),
        ],
        "delay_board_history": [flight(1, "1160", "VCE", -3, 0.3, horizon_minutes=120)
                                | {"predicted_at": AS_OF - timedelta(hours=5)}],
        "delay_scoreboard": [
            judged | others | {"airport": "JFK", "brier": 0.1},
            judged | {"airport": "BOS", "brier": 0.2},
            judged | {"airport": "PDX", "brier": 0.9},
        ],
        "model_versions": [
            model | {"scope": "all", "version": "net-1"},
            model | {"scope": "PDX", "version": "own-1"},
            model | {"task": "booking_time", "scope": "all", "version": "booking-1"},
        ],
        "alerts": [
            alert | {"scope": "all", "message": "Since 3 May, 53% left late."},
            alert | {"scope": "PDX", "message": "It is over.", "resolved_at": AS_OF},
        ],
    }  # fmt: skip


@pytest.fixture(scope="module")
def network_cli(new_cli):
    cli = new_cli()
    publish(cli.home, **network())
    return cli


@pytest.fixture(scope="module")
def site(open_pages, network_cli):
    return open_pages(network_cli.home)


def test_a_flight_has_its_arrival_cancellation_inbound_and_marked_reasons(site):
    board, own = site.get("/"), text(site.get("/flights/2"))
    assert "44% +11 min 2.3% The inbound is late" in text(board)
    assert "Likely inbound B6 9, 81%" in text(board)
    assert re.findall(r'aria-label="(\w+) risk"[^>]*></i>(\w+)', board.text) == [
        ("raises", "The"),
        ("lowers", "This"),
    ]
    assert "Expected arrival delay +11 min nine in ten arrive within +52 min" in own
    assert "Cancellation 2.3% the ladder says 1.0% Likely inbound B6 9 81%" in own
    assert site.get("/api/board?q=naples").json()["flights"][0]["inbound_id"] == str(BIG_ID)
    assert "Arrives late" not in text(site.get("/?airport=ORD"))


def test_an_overdue_flight_is_marked(site):
    assert "B6 1160 Overdue JetBlue Airways" in text(site.get("/?hours=1"))
    own = text(site.get("/flights/1"))
    assert "not known to have left, 3 h 0 min after its time" in own
    assert "3 h 0 min overdue 99%" in own


@pytest.mark.parametrize(
    ("search", "flights"),
    [
        ("B6116", ["B6 116", "B6 1160"]),
        ("b60116", ["B6 116", "B6 1160"]),
        ("B6 116", ["B6 116", "B6 1160"]),
        ("116", ["B6 116", "B6 1160"]),
        ("venice", ["B6 1160"]),
        ("venezia", ["B6 1160"]),
        ("naples", ["B6 116"]),
        ("jetblue nap", ["B6 116"]),
        ("san", ["B6 6", "B6 5"]),
        ("san juan", ["B6 5"]),
        ("B7116", []),
    ],
)
def test_a_search_puts_an_exact_match_first(site, search, flights):
    assert listed(site.get("/", params={"q": search})) == flights


def test_zeros_within_a_flight_number_count():
    rows = [{"name": name} for name in ("G4 10", "G4 100", "TK 12")]
    assert listing.found("G4100", rows, lambda row: [row["name"]]) == [rows[1]]
    assert not listing.found("TK102", rows, lambda row: [row["name"]])


def test_the_scoreboard_has_each_outcome_that_was_judged(site):
    shown = text(site.get("/"))
    assert "under 1 h 90 30% ▲ 50%" in shown
    assert "Far more flights arrived late" in shown
    assert "under 1 h 104 1.2% 3.8%" in shown
    assert "Late arrivals" not in text(site.get("/?airport=BOS"))


def test_an_airport_is_chosen_by_its_code_or_its_city(site):
    assert "BOS departures" in text(site.get("/airports?go=boston"))
    assert "SEA departures" in text(site.get("/airports?go=sea"))
    assert re.findall(r"<b>([A-Z]{3})</b>", site.get("/airports?go=chicago").text) == ["MDW", "ORD"]
    assert "No airport with a board matches" in text(site.get("/airports?go=atlantis"))
    assert "JFK New York" in text(site.get("/?airport=all"))
    assert len(site.get("/api/board?airport=all").json()["flights"]) == 14


def test_a_network_is_not_spelled_out(site, network_cli):
    words = "There is one for JFK, BOS, ATL, DEN, LAX and 5 more airports."
    assert words in text(site.get("/?airport=IST"))
    assert words in network_cli("board", "--airport", "IST", ok=False).err


def test_the_networks_model_is_judged_on_the_airports_that_it_serves(site):
    assert "under 1 h +25.0% 200" in text(site.get("/models?task=delay&model=all"))
    assert "booking-1" in text(site.get("/models?task=booking_time&model=all"))


def test_the_board_says_when_its_own_model_is_badly_calibrated(site, network_cli):
    words = "A calibration alert is open. Since 3 May, 53% left late."
    assert site.get("/api/board?airport=JFK").json()["warnings"] == [words]
    assert site.get("/api/board?airport=PDX").json()["warnings"] == []
    assert words in network_cli("board").err


def test_the_command_has_the_filters_of_the_page(network_cli):
    def numbers(*options):
        return [row["flight_number"] for row in network_cli("board", "--csv", *options).rows]

    assert len(numbers("--airport", "all")) == 14
    assert numbers("--search", "B6116") == ["116", "1160"]
    assert numbers("--airport", "jfk", "--hours", "4", "--sort", "risk") == ["1160", "116", "5"]
    assert numbers("--limit", "2") == ["1160", "6"]
    assert "No departure matches" in network_cli("board", "-q", "atlantis").err
    shown = network_cli("board", "-q", "naples").out
    assert re.search(r"B6 116 +JFK-NAP +40% +3% +4 +35 +44% +2% +\(\+\) the inbound", shown)


def test_a_file_of_an_older_release_still_opens(cli, open_pages):
    publish(cli.home, **network())
    cli.home.published_file.chmod(0o644)
    with connect(cli.home.published_file) as con:
        for mart, last in (
            *((f"delay_{name}", "issue_id") for name in ("predictions", "board_history")),
            *(("delay_board", "is_simulated"), ("delay_scoreboard", "skill")),
        ):
            names = con.sql(f"from marts.{mart}").columns
            for name in names[names.index(last) + 1 :]:
                con.execute(f"alter table marts.{mart} drop {name}")
        for mart in ("outlook", "outlook_hours", "mornings", "cancellations"):
            con.execute(f"drop table marts.delay_{mart}")
    pages = open_pages(cli.home)
    for address in ("/", "/flights/2", "/airports", "/models", "/api/board", "/api/outlook"):
        assert pages.get(address).status_code == 200
    assert "under 1 h 100 20% 20% +50.0%" in text(pages.get("/"))
    assert "B6 116" in cli("board").out
