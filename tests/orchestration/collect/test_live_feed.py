"""The live feed, whose missed polls are lost for good, and the table of its callsigns' routes."""

import gzip
import time
from datetime import timedelta

import pytest

from offblock.ingest import polling
from offblock.ingest.parsing import callsigns
from offblock.records import pulls
from offblock.simulators.istanbul.server import Handler
from tests.parsed import pulled_frame

TABLE = """\ufeffCallsign,Code,Number,AirlineCode,AirportCodes
THY4KL,THY,4KL,THY,LTFM-EGLL
THY0015,THY,15,THY,LTFM-SBGR-SAEZ
THY7RT,THY,7RT,THY,LTFM-HKJK-LTFM
PGT1,PGT,1,PGT,EDDF-LTFJ
BAW1,BAW,1,BAW,EGLL-KJFK
"""


def outcomes(server, ticks):
    """Of a sensor that ticks every 30 seconds. None where nothing was asked."""
    return [next((r.outcome for r in server.poll(after=0.5)), None) for _ in range(ticks)]


def for_airports(server, listed):
    settings = server.home.settings_file
    settings.write_text(settings.read_text().replace('["IST"]', listed))


def test_nine_polls_in_ten_are_kept_though_one_in_twenty_is_refused(server):
    server.enable("adsb")
    found = outcomes(server, 300)
    assert found.count("refused") >= 12
    assert found.count("complete") >= 0.93 * len(found)


def test_one_refusal_is_no_fault_and_only_repeats_bring_a_wait(server, cli):
    server.enable("adsb")
    server.poll()
    server.fault = lambda path, query: (429, "")
    assert outcomes(server, 1) == ["refused"]
    assert "refused" not in cli("status").out
    asked = [tick for tick, outcome in enumerate(outcomes(server, 40)) if outcome]
    assert asked == [0, 2, 6, 14, 24, 34]
    assert "refused" in cli("status", ok=False).out


@pytest.mark.parametrize("answer", [(503, ""), (200, "<html>"), None])
def test_the_first_poll_after_an_outage_is_on_time(server, answer):
    server.enable("adsb")
    server.fault = lambda path, query: answer or server.hang_up()
    assert set(outcomes(server, 12)) == {"failed"}
    server.fault = lambda path, query: None
    assert outcomes(server, 1) == ["complete"]


def test_airports_are_spaced_and_one_s_refusal_costs_the_others_nothing(server, monkeypatch):
    pauses = []
    monkeypatch.setattr(polling, "is_loopback", lambda url: False)
    monkeypatch.setattr(time, "sleep", pauses.append)
    server.enable("adsb")
    for_airports(server, '["IST", "SAW", "ESB"]')
    server.fault = lambda path, query: (429, "") if len(server.asked) == 1 else None
    assert [result.outcome for result in server.poll()] == ["refused", "complete", "complete"]
    assert [round(pause) for pause in pauses] == [0, 10, 10]


def test_the_user_s_contact_is_sent(server, monkeypatch):
    agents = []
    monkeypatch.setattr(
        Handler, "log_message", lambda self, *_: agents.append(self.headers["User-Agent"])
    )
    server.enable("adsb")
    settings = server.home.settings_file
    settings.write_text(settings.read_text().replace("[sources]", '[sources]\ncontact = "a@b.c"'))
    server.poll()
    assert agents[0].endswith("(a@b.c)")


@pytest.mark.parametrize(
    ("more", "height_ft"),
    [({"nav_qnh": 993.25}, 635), ({"nav_qnh": 1013.6, "alt_geom": 1000}, 675), ({}, 1175)],
)
def test_height_is_corrected_for_the_day_s_pressure(server, more, height_ft):
    aircraft = {"hex": "a", "lat": 41.3, "lon": 28.75, "alt_baro": 1500} | more
    server.enable("adsb")
    server.fault = lambda path, query: (200, {"ac": [aircraft], "now": server.now.timestamp()})
    server.poll()
    assert list(pulled_frame(server.home, "adsb_positions").height_ft) == [height_ft]


def test_a_regional_airline_s_callsign_names_its_carrier():
    found = [callsigns.identify(name)["carrier"] for name in ("SKW5400", "RPA12", "N123AB", "")]
    assert found == ["OO", "YX", None, None]


def test_one_download_of_the_routes_serves_each_airport_and_only_its_lines_are_kept(server):
    server.enable("callsign_routes")
    for_airports(server, '["IST", "SAW"]')
    server.fault = lambda path, query: (200, gzip.compress(TABLE.encode()))
    server.poll()
    assert len(server.asked) == 1
    rows = pulled_frame(server.home, "callsign_routes").itertuples()
    assert {(r.airport, r.callsign, r.direction, *r.far_airports) for r in rows} == {
        ("IST", "THY4KL", "departure", "LHR"),
        ("IST", "THY15", "departure", "EZE", "GRU"),
        ("IST", "THY7RT", "departure", "NBO"),
        ("IST", "THY7RT", "arrival", "NBO"),
        ("SAW", "PGT1", "arrival", "FRA"),
    }
    files = pulls.loose_files(pulls.root(server.home, True))
    assert not any(b"BAW1" in gzip.decompress(path.read_bytes()) for path in files)


@pytest.mark.parametrize(
    ("body", "cause"),
    [("<html>", "no column Callsign"), (gzip.compress(TABLE.encode())[:-20], "cut short")],
    ids=["web page", "cut"],
)
def test_a_bad_table_of_routes_fails_its_pull(server, body, cause):
    server.enable("callsign_routes")
    server.fault = lambda path, query: (200, body)
    assert [(r.outcome, cause in r.note) for r in server.poll()] == [("failed", True)]


def test_a_table_that_has_stopped_changing_is_dated_by_its_last_change(server, cli):
    server.enable("callsign_routes")
    server.fault = lambda path, query: (200, TABLE, ("Last-Modified", "1 Mar 2026 09:00:00 GMT"))
    server.poll()
    assert set(pulled_frame(server.home, "callsign_routes").made_at) == {
        server.now - timedelta(135)
    }
    assert "135 days old" in cli("doctor", "--csv", ok=False).out
