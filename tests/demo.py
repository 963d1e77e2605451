"""Requires every page to have something to show in a home that `offblock demo` has filled.

python tests/demo.py    (with OFFBLOCK_HOME set to that home)
"""

from starlette.testclient import TestClient

from offblock.base.home import Home
from offblock.web.app import create

SIMULATED = "Simulated data"
# Each page, with words that it has only when its parts are filled.
SHOWN = {
    "/": ["JFK", "Late departures", "Late arrivals", "Cancellations"],
    "/review": ["the morning&#39;s range"],
    "/airports": ["JFK"],
    "/load-factor": [SIMULATED, "Pickup rule"],
    "/load-factor/actions": [SIMULATED, "Close"],
    "/load-factor/review": [SIMULATED, "Pickup rule"],
    "/booking-time?origin=JFK&destination=LAX": ["American Airlines"],
    "/models": ["Calibration and skill over time", "Supply"],
    "/models?model=D21-90-simulated": [SIMULATED],
    "/data": ["delay_features", "load_factor_actions"],
}
NEVER_SHOWN = ("Stale:", "Too few issued", "No issued forecast", "too few days", "too little")


def main():
    pages = TestClient(create(Home.locate()), base_url="http://127.0.0.1")
    for address, wanted in SHOWN.items():
        text = pages.get(address).raise_for_status().text
        assert not (absent := [words for words in wanted if words not in text]), (address, absent)
        assert not (found := [words for words in NEVER_SHOWN if words in text]), (address, found)
    board = pages.get("/api/board").json()
    assert board["flights"]
    assert not board["is_simulated"]
    print("Each page of the demo is filled.")


if __name__ == "__main__":
    main()
