"""What a pull records when a service misbehaves."""

import gzip
import json
import logging
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from offblock.ingest import pulls as batches
from offblock.ingest.client.http import Client, FetchError
from offblock.ingest.sources.adsb import service as adsb
from offblock.records import lock, pulls
from offblock.simulators.istanbul.server import Server
from offblock.warehouse.batches import parsed
from tests.collecting import SECRETS, board_page, board_row
from tests.parsed import pulled_frame


def stored(home):
    folder = pulls.root(home, True)
    paths = [*pulls.packed_days(folder), *pulls.loose_files(folder)]
    return [pull for path in paths for pull in pulls.read_file(path)]


def rows_in(home, table):
    parts = [part for batch in batches.batches(home) for part in parsed(home, batch)]
    return sum(part.rows for part in parts if part.table == table)


FULL_PAGE = [board_row(f"TK{n}", "2026-07-14T12:00") for n in range(1, 51)]


@pytest.mark.parametrize(
    ("answer", "outcome", "words"),
    [
        ((404, ""), "failed", "answered 404"),
        ((200, "<html>Maintenance</html>"), "failed", "a web page"),
        ((200, '{"status": true, "result": {"data": {"fli'), "failed", "cut short"),
        ((200, "{}", ("Content-Length", "5000")), "failed", "No whole reply"),
        ((200, {"status": False, "result": None}), "failed", "status"),
        ((503, "busy"), "failed", "answered 503"),
        (board_page([]), "partial", "no flights"),
        (board_page(FULL_PAGE, True, "2026-07-14T12:00:00"), "partial", "stalled"),
        (board_page([{"id": 1, "number": "TK1"}]), "partial", "flightNumber"),
    ],
)
def test_a_bad_board_reply_is_never_complete_and_is_tried_again(server, answer, outcome, words):
    server.enable("ist_board")
    server.fault = lambda path, query: answer
    first = server.poll()[0]
    assert (first.outcome, words in first.note) == (outcome, True), first
    assert len(server.asked) <= 8 * 2 * 4
    assert server.poll() == []
    server.fault = lambda path, query: None
    assert {result.outcome for result in server.poll(after=2)} == {"complete"}


def test_the_board_is_paged_to_its_end_even_with_no_cursor(server, world):
    def without_cursor(path, query):
        status, page = Server.answer(server, path, query)
        del page["result"]["newStartDate"], page["result"]["showMoreFlightsBtn"]
        return status, page

    server.enable("ist_board")
    server.fault = without_cursor
    assert {result.outcome for result in server.poll()} == {"complete"}
    start = server.now.replace(hour=21) - timedelta(2)
    expected = sum(start <= f.scheduled_at < start + timedelta(3) for f in world.listed)
    assert rows_in(server.home, "flight_polls") == expected


def test_with_no_network_a_round_ends_early_and_the_next_goes_on(server):
    server.enable("ist_board")
    server.fault = lambda path, query: server.hang_up()
    assert [result.outcome for result in server.poll()] == ["failed"] * 2
    server.fault = lambda path, query: None
    assert [result.outcome for result in server.poll()] == ["complete"] * 6


def test_a_server_error_is_retried_within_the_pull(server):
    server.enable("aviationweather")
    server.fault = lambda path, query: (500, "") if len(server.asked) < 3 else None
    assert server.poll()[0].outcome == "complete"


def test_a_refusal_stops_that_source_and_no_other(server, cli):
    server.enable("ist_board", "aviationweather")
    server.fault = lambda path, query: (403, "No") if "Board" in path else None
    assert [(r.source, r.outcome) for r in server.poll()] == [
        ("ist_board", "refused"),
        ("aviationweather", "complete"),
    ]
    assert server.poll("ist_board", after=60) == []
    assert sum("Board" in path for path, _ in server.asked) == 1
    assert "refused" in cli("status", ok=False).out
    server.fault = lambda path, query: None
    cli("doctor")
    assert server.poll("ist_board")[0].outcome == "complete"


@pytest.mark.parametrize(
    ("answer", "outcome", "quiet_minutes"),
    [
        ((404, ""), "not_ready", 359),
        ((404, []), "not_ready", 359),
        ((403, "You cannot access historical flights"), "refused", 359),
        ((429, "", ("X-Rate-Limit-Retry-After-Seconds", "7200")), "refused", 119),
    ],
)
def test_no_opensky_failure_completes_a_day(server, answer, outcome, quiet_minutes):
    server.enable("opensky", extra="days = 3\n")
    server.fault = lambda path, query: answer if "/flights/" in path else None
    assert {result.outcome for result in server.poll()} == {outcome}
    server.fault = lambda path, query: None
    assert server.poll(after=quiet_minutes) == []
    again = {result.subject: result.outcome for result in server.poll(after=1)}
    assert again["departures 2026-07-11"] == "complete"
    assert again["arrivals 2026-07-13"] == "not_ready"
    assert "departures 2026-07-11" not in [result.subject for result in server.poll(after=360)]


def test_an_expired_opensky_token_is_renewed_once(server):
    server.enable("opensky", extra="days = 3\n")
    server.fault = lambda path, query: (401, "") if len(server.asked) == 3 else None
    assert [result.outcome for result in server.poll()][:2] == ["complete", "complete"]
    assert [path for path, _ in server.asked].count("/token") == 2


def test_aviationstack_keeps_to_its_budget_and_says_so(server):
    server.enable("aviationstack")
    settings = server.home.settings_file
    settings.write_text(settings.read_text().replace("10000", "3"))
    assert {(r.outcome, "budget" in r.note) for r in server.poll()} == {("partial", True)}
    server.poll(after=600)
    assert len(server.asked) == 3
    assert rows_in(server.home, "flight_polls") > 200


def test_an_error_in_a_200_from_aviationstack_is_a_refusal(server):
    server.enable("aviationstack")
    server.fault = lambda path, query: (200, {"error": {"code": "usage_limit_reached"}})
    assert [result.outcome for result in server.poll()] == ["refused"]


def test_a_cut_iowa_reply_keeps_only_its_whole_lines(server):
    server.enable("iowa", extra="months = 1\n")
    text = "station,valid,metar\nLTFM,2026-07-13 08:50,LTFM 130850Z 03014KT 9999 27/18 Q1012\n"
    server.fault = lambda path, query: (200, text + "LTFM,2026-07-13 09:20,LTFM 130920Z 03014KT")
    assert [result.outcome for result in server.poll()] == ["partial", "partial"]
    assert rows_in(server.home, "metars") == 2


def test_a_finished_month_with_no_reports_is_complete(server):
    server.enable("iowa")
    server.fault = lambda path, query: (200, "station,valid,metar\n")
    assert {result.subject: result.outcome for result in server.poll()} == {
        "last week": "partial",
        "2026-07 so far": "partial",
        "2026-06": "complete",
    }


def test_no_stored_reply_stops_the_parsing_of_the_others(server, monkeypatch):
    def position(aircraft, *others, usual=adsb._position):
        oddities = {"crash": lambda: 1 / 0, "huge": lambda: {"height_ft": 10**400}}
        return usual(aircraft, *others) | oddities.get(aircraft.hex, dict)()

    monkeypatch.setattr(adsb, "_position", position)
    server.enable("adsb")
    for names in (["\udcff"], ["parked", "crash"], ["huge", "parked"]):
        seen = [{"hex": n, "lat": 41.27, "lon": 28.74, "alt_baro": "ground"} for n in names]
        feed = {"now": server.now.timestamp(), "ac": seen}
        server.fault = lambda path, query, feed=feed: (200, json.dumps(feed))
        server.poll(after=1)
    (batch,) = batches.batches(server.home)
    assert sum(sum(part.set_aside.values()) for part in parsed(server.home, batch)) == 1
    positions, attempts = (pulled_frame(server.home, t) for t in ("adsb_positions", "pulls"))
    assert sorted(positions.aircraft_id.dropna()) == ["?", "parked"]
    assert list(attempts.outcome) == ["complete", "failed", "complete"]


def test_half_a_character_in_an_error_is_only_a_failed_pull(server):
    server.enable("aviationstack")
    server.fault = lambda path, query: (200, '{"error": {"message": "\\udcff"}}')
    assert {result.outcome for result in server.poll()} == {"failed"}


def test_sources_are_polled_side_by_side_and_each_by_one_thread(server):
    names, both_asking = ("adsb", "aviationweather"), threading.Barrier(2, timeout=10)
    server.enable(*names)
    server.poll()
    server.now += timedelta(minutes=5)
    server.fault = lambda path, query: both_asking.wait() and None
    with ThreadPoolExecutor(4) as pool:
        results = [result for each in pool.map(server.poll, names * 2) for result in each]
    assert sorted((r.source, r.outcome) for r in results) == [(n, "complete") for n in names]


def test_a_frozen_receiver_is_not_an_empty_sky(server):
    server.enable("adsb", extra='path = "/data/aircraft.json"\n')
    frozen = {"now": server.now.timestamp(), "aircraft": []}
    server.fault = lambda path, query: (200, frozen) if path == "/data/aircraft.json" else None
    assert [server.poll(after=minutes)[0].outcome for minutes in (0, 5)] == ["complete", "partial"]


def test_secrets_appear_nowhere_even_if_a_service_echoes_them(server, cli, caplog):
    caplog.set_level(logging.DEBUG)
    server.enable("aviationstack", "opensky")
    key, *credentials = SECRETS.values()
    echoes = {True: f"{key} made-up%2Fkey%2B1", False: f"{credentials} simulated-token"}
    shown = []
    for status in (200, 500, 400, 403):
        server.fault = lambda path, query, s=status: (
            None if path == "/token" else (s, echoes["access_key" in query])
        )
        server.now += timedelta(1)
        shown += [cli(command, ok=False) for command in ("pull", "status", "doctor")]
    files = [path for path in server.home.root.rglob("*") if path.is_file()]
    kept = [gzip.decompress(p.read_bytes()) if p.suffix == ".gz" else p.read_bytes() for p in files]
    everything = f"{shown} {kept} {caplog.text}"
    assert "REDACTED" in str(kept)
    for secret in (*SECRETS.values(), "simulated-token", "made-up%2Fkey"):
        assert secret not in everything


def test_a_secret_is_never_sent_in_the_clear(cli):
    cli.home.root.mkdir()
    cli.home.settings_file.write_text('[sources.aviationstack]\nbase_url = "http://a.invalid"\n')
    assert "must be https" in cli("pull", ok=False).err


def test_an_oversized_reply_is_refused(server):
    server.fault = lambda path, query: (200, "x" * 2**21)
    with Client(max_bytes=2**20) as client, pytest.raises(FetchError, match="limit of 1 MiB"):
        client.fetch(server.url)
    assert len(server.asked) == 1


def test_simulated_replies_never_enter_real_records(server):
    server.enable("aviationweather")
    settings = server.home.settings_file
    settings.write_text(settings.read_text().replace("simulated = true", ""))
    assert "is a simulator" in server.poll()[0].note
    assert rows_in(server.home, "metars") == 0


def test_polls_do_not_wait_for_the_warehouse_and_record_a_gap(server):
    server.enable("adsb", "aviationweather")
    before = server.now
    with lock.writer(server.home, "a long build"):
        server.poll()
        server.poll(after=1)
        server.poll(after=20 * 60)
    gaps = {(pull.source, pull.gap_from_at) for pull in stored(server.home) if pull.gap_from_at}
    assert gaps == {("adsb", before + timedelta(minutes=1)), ("aviationweather", before)}
    assert server.asked[-1][1]["hours"] == "23"


def test_packing_and_a_torn_file_lose_nothing(server):
    server.enable("aviationweather")
    server.poll()
    server.poll(after=90)
    torn = list(pulls.loose_files(pulls.root(server.home, True)))[-1]
    torn.write_bytes(torn.read_bytes()[:-60])
    before = stored(server.home)
    assert [(pull.outcome, len(pull.replies)) for pull in before] == [
        ("complete", 5),
        ("interrupted", 1),
    ]
    assert rows_in(server.home, "pulls") == 2
    batches.tidy(server.home, server.now + timedelta(2))
    (packed,) = pulls.root(server.home, True).iterdir()
    assert zipfile.is_zipfile(packed)
    assert stored(server.home) == before
    assert not list((server.home.warehouse / "parsed").iterdir())
