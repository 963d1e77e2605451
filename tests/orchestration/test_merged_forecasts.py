"""A forecast meets its outcome even if its flight has since been merged into another."""

from starlette.testclient import TestClient

from offblock.web.app import create
from tests.support import load_frame, load_text, movements, night

HEADER = "airport,direction,carrier,flight_number,other_airport,scheduled_at,actual_at,tail_number"
FLIGHT = "SEA,departure,{},BOI,2024-03-03T18:00Z,2024-03-03T18:47Z,N900ZZ"


def test_a_forecast_under_a_partner_s_number_is_judged_by_the_operator_s_flight(cli):
    partner, operator = (f"{HEADER}\n{FLIGHT.format(name)}\n" for name in ("DL,9001", "AS,1"))
    load_frame(cli.home, movements(days=5, aircraft=2))
    load_text(cli.home, partner)
    night(cli.home, "2024-03-03T09:00Z", select=["core", "delay"])
    (issued,) = cli.sql("from delay_predictions where destination = 'BOI'")

    # The flight that was loaded first keeps its id, so the partner's file has to come in again.
    cli("loads", "retract", 2)
    for text in operator, partner:
        load_text(cli.home, text)
    night(cli.home, "2024-03-04T09:00Z", select=["core", "delay"])

    flight_id = cli.value("select flight_id from flights where destination = 'BOI'")
    assert flight_id != issued["flight_id"]
    (judged,) = cli.sql(f"from delay_outcomes where flight_id = {flight_id}")
    assert (judged["probability"], judged["delay_minutes"]) == (issued["probability"], "47")
    page = TestClient(create(cli.home), "http://localhost").get(f"/flights/{issued['flight_id']}")
    assert "It left at +47 min" in page.text
