import socket
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from offblock.records import ledger, lock
from offblock.warehouse.connection import connect
from offblock.warehouse.publish import publish_board
from tests.published import AS_OF, build, departure, publish

PAGES = ["/", "/load-factor", "/booking-time", "/models", "/data"]
FLIGHT = "origin=JFK&destination=LAX&carrier=DL&date=2024-06-07&time=19:00"


def test_the_board_is_stale_after_an_hour_and_the_rest_after_a_missed_night(open_pages, full_home):
    def stale(age):
        pages = open_pages(full_home, age)
        return [address for address in PAGES if "Stale: this is" in pages.get(address).text]

    assert stale(timedelta(hours=2)) == ["/"]
    assert stale(timedelta(hours=28)) == PAGES
    for minutes, is_stale in ((59, False), (61, True)):
        answer = open_pages(full_home, timedelta(minutes=minutes)).get("/api/board").json()
        assert answer["is_stale"] is is_stale


def test_an_unpublished_home_says_what_to_do_and_then_skipped_tasks_say_why(open_pages, home):
    pages = open_pages(home)
    for address in [*PAGES, "/api/board"]:
        reply = pages.get(address)
        assert (reply.status_code, "offblock run" in reply.text) == (503, True)
    assert not home.root.exists()
    tasks = ["delay", "load_factor", "booking_time"]
    publish(home, builds=[build("core"), *(build(t, "skipped", f"No {t} data.") for t in tasks)])
    reasons = [*(f"No {task} data." for task in tasks), "No model has been trained", "Skipped"]
    for address, reason in zip(PAGES, reasons, strict=True):
        assert reason in pages.get(address).raise_for_status().text
    assert pages.get("/api/board").json()["note"] == "No delay data."
    assert pages.get("/api/load-factor").json()["scores"] == []
    assert pages.get(f"/api/predict?{FLIGHT}").status_code == 503


def test_a_file_that_cannot_be_used_is_explained(open_pages, home):
    home.published.mkdir(parents=True)
    with connect(home.published_file) as con:
        con.execute("create schema marts")
    assert "another version" in open_pages(home).get("/api/board").json()["error"]
    home.published_file.write_text("damaged")
    assert "cannot be read" in open_pages(home).get("/api/board").json()["error"]


def test_a_failed_or_incomplete_task_is_flagged_on_its_own_page(open_pages, home):
    publish(
        home, builds=[build("delay"), build("load_factor", "degraded", "A snapshot is missing.")]
    )

    def enter(run_id, **tasks):
        as_of = "2024-05-06T07:00:00Z"
        run = {"command": "run", "as_of": as_of, "is_as_of_given": True, "planned": {"delay": True}}
        entry = ledger.Entry(
            run_id=run_id, tasks=tasks, finished_at=as_of if tasks else None, **run
        )
        ledger.begin(home, entry, ["delay", "load_factor"])

    enter(
        "a",
        delay=ledger.Result(status="failed", note="A key repeats.\nMany rows follow."),
        load_factor=ledger.Result(status="degraded", note="A snapshot is missing."),
    )
    pages = open_pages(home)
    (warning,) = pages.get("/api/board").json()["warnings"]
    assert "last good version" in warning
    assert warning.endswith("A key repeats.")
    assert "A key repeats." in pages.get("/").text
    (warning,) = pages.get("/api/load-factor").json()["warnings"]
    assert "A snapshot is missing." in warning
    enter("b")
    assert "never finished" in pages.get("/").text
    enter("c", delay=ledger.Result(status="published"))
    assert pages.get("/api/board").json()["warnings"] == []


def test_each_answer_is_one_whole_version_while_a_run_publishes(open_pages, home):
    def board(chance, **others):
        return [departure(n, str(n), "LHR", 2, chance, **others) for n in range(5)]

    def chances():
        (chance,) = {row["probability"] for row in pages.get("/api/board").json()["flights"]}
        return chance

    def run():
        with lock.writer(home, "a run", wait_seconds=0):
            for chance in (0.2, 0.3):
                publish(home, builds=[build("delay")], delay_board=board(chance))

    pages, seen = open_pages(home), []
    publish(home, builds=[build("delay")], delay_board=board(0.1))
    with ThreadPoolExecutor() as pool:
        running = pool.submit(run)
        while not running.done():
            seen.append(chances())
        running.result()
    assert seen == sorted(seen)
    assert (seen[0], chances()) == (0.1, 0.3)
    later = board(0.4, predicted_at=AS_OF + timedelta(minutes=15))
    publish_board(home, "delay", "night", {"marts.delay_board": later})
    assert chances() == 0.4
    assert "As of" in (page := pages.get("/").text)
    assert "09:15 local" in page


@pytest.mark.parametrize(("host", "status"), [("localhost:8000", 200), ("pages.example", 400)])
def test_only_loopback_names_are_answered(pages, host, status):
    assert pages.get("/api/board", headers={"Host": host}).status_code == status


def test_a_port_in_use_is_explained(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in cli("serve", "--port", taken.getsockname()[1], ok=False).err
