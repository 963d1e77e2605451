import re
import shutil
import sysconfig
from statistics import mean

import certifi
import dagster as dg
import pytest

from offblock.base import clock, code_version
from offblock.defs import instance as dagster_instance
from offblock.defs.launch import build_definitions
from offblock.ingest import config
from offblock.records import ledger, lock
from offblock.simulators.istanbul.world import ZONE
from tests.collecting import board_page, board_row
from tests.parsed import pulled_frame


def test_init_shows_the_terms_and_enables_nothing(cli):
    assert "prior written agreement" in " ".join(cli("init", "--airport", "ist").out.split())
    assert "No source is enabled" in cli("collect", ok=False).err
    settings = cli.home.settings_file
    text = settings.read_text()
    assert 'time_zone = "Europe/Istanbul"' in text
    edited = re.sub(r"(?m)^# (\w+ = )", r"\1", text).replace("= false", "= true")
    settings.write_text(edited)
    assert [source.name for source in config.enabled(cli.home)][:2] == [
        "ist_board",
        "aviationstack",
    ]
    cli("init", "--airport", "SEA")
    assert settings.read_text() == edited


def test_collect_becomes_a_program_that_is_installed(server, cli, monkeypatch):
    modules = []
    monkeypatch.setattr(dagster_instance, "become", lambda home, name, *_: modules.append(name))
    server.enable("adsb")
    cli("collect")
    assert shutil.which(modules[0], path=sysconfig.get_path("scripts"))


def test_another_airport_is_not_offered_istanbuls_board(cli):
    assert "ist_board" not in cli("init", "--airport", "SEA").out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[sources.board]\nenabled = true", "sources.board: there is no such setting"),
        ('airports = ["Istanbul"]', "airports: 'Istanbul' is not a known airport"),
        ('time_zone = "Europe"', "time_zone: not an IANA time zone"),
    ],
)
def test_a_wrong_setting_is_named_with_its_file(cli, text, cause):
    cli.home.root.mkdir()
    cli.home.settings_file.write_text(text)
    assert f"offblock.toml. {cause}" in cli("doctor", ok=False).err


def test_doctor_names_what_differs_and_stores_nothing(server, cli):
    server.enable()
    states = {row["source"]: row["state"] for row in cli("doctor", "--csv").rows}
    assert list(states.values()) == ["ok"] * 7
    rows = [
        board_row("TK1", "2026-07-13T12:00", remark="Taxiing"),
        board_row("TK2", "2026-07-14T12:00") | {"scheduledDatetime": "noon"},
    ]
    server.fault = lambda path, query: board_page(rows) if "Board" in path else None
    found = [row for row in cli("doctor", "--csv", ok=False).rows if row["state"] != "ok"]
    assert {row["source"] for row in found} == {"ist_board"}
    named = {row["detail"].partition(":")[0] for row in found}
    assert named >= {"scheduledDatetime", "gate", "remark", "nature"}
    assert not server.home.records.exists()


def test_doctor_tells_what_a_day_on_the_board_holds(server, cli, world):
    server.enable("ist_board")
    said = "\n".join(row["detail"] for row in cli("doctor", "--csv").rows)
    day = [
        flight.delay_minutes
        for flight in world.listed
        if flight.direction == "departure" and flight.scheduled_at.astimezone(ZONE).day == 13
    ]
    late = [delay >= 15 for delay in day if delay is not None]
    assert f"paging: {len(day)} departures of 2026-07-13 came in" in said
    assert f"'Gate Closed' (no code) on {len(late)} flights is read as gate_closed" in said
    assert f"{len(late)} of {len(day)} departures would get one, {mean(late):.1%} of them" in said


def test_a_status_that_is_mapped_is_understood_in_the_replies_already_stored(server, cli):
    def statuses():
        return set(pulled_frame(server.home, "flight_polls").status)

    page = board_page([board_row("TK1", "2026-07-13T12:00", remark="Annulled", remarkCode="ANL")])
    server.fault = lambda path, query: page
    server.enable("ist_board")
    server.poll()
    assert "[sources.ist_board.statuses]" in cli("doctor", "--csv", ok=False).out
    assert "cancelled" not in statuses()
    server.enable("ist_board", extra='statuses = {ANL = "cancelled"}')
    assert statuses() == {"cancelled"}
    server.enable("ist_board", extra='statuses = {ANL = "gone"}')
    assert "'gone' is not one of open" in cli("doctor", ok=False).err


def test_sensors_poll_and_the_first_pull_starts_a_run(server, cli):
    server.enable("aviationweather")
    definitions = build_definitions(server.home)

    instance = dg.DagsterInstance.local_temp(str(server.home.root))

    def tick(name):
        context = dg.build_sensor_context(instance, definitions=definitions)
        return definitions.resolve_sensor_def(name).evaluate_tick(context)

    assert tick("poll_adsb").skip_message == "It is not enabled."
    assert not tick("catch_up").run_requests
    (event,) = tick("poll_aviationweather").asset_events
    assert tick("poll_aviationweather").skip_message == "Nothing is due."
    assert len(tick("catch_up").run_requests) == 1
    assert definitions.resolve_asset_graph().get(event.asset_key).freshness_policy
    job = definitions.resolve_job_def("pull_aviationweather")
    assert job.execute_in_process().get_asset_materialization_events()
    entry = ledger.Entry(
        run_id="a", command="run", as_of=clock.iso(server.now), is_as_of_given=False
    )
    ledger.begin(server.home, entry, ())
    with lock.writer(server.home, "that run"):
        assert not tick("catch_up").run_requests
    for attempt in (1, 2, 3, 3):
        (request,) = tick("catch_up").run_requests
        assert request.run_key == f"2026-07-14 try {attempt}"
        died = dg.DagsterRun("nightly", tags=request.tags, status=dg.DagsterRunStatus.FAILURE)
        instance.add_run(died)
    finished = {"finished_at": clock.iso(server.now)}
    ledger.update(server.home, "a", lambda entry: entry.model_copy(update=finished))
    assert tick("catch_up").run_requests, "other code ran that night"
    same_code = {"code_version": code_version.of_night()}
    ledger.update(server.home, "a", lambda entry: entry.model_copy(update=same_code))
    assert not tick("catch_up").run_requests
    server.poll("none", after=60)
    assert "stale" in cli("status", ok=False).out
    server.fault = lambda path, query: (404, "")
    assert not job.execute_in_process(raise_on_error=False).success


def test_a_ca_bundle_is_found_from_the_home_and_a_bad_one_fails_only_its_source(
    server, cli, monkeypatch
):
    monkeypatch.setenv("HOME", str(server.home.root))
    server.enable("adsb", "aviationweather", extra='ca_bundle = "chain.pem"\n')
    assert {r.source: (r.outcome, "chain.pem" in r.note) for r in server.poll()} == {
        "adsb": ("complete", False),
        "aviationweather": ("failed", True),
    }
    assert "not a PEM file" in cli("doctor", "--csv", ok=False).out
    shutil.copy(certifi.where(), server.home.root / "chain.pem")
    for spelling in ("chain.pem", "~/chain.pem"):
        server.enable("aviationweather", extra=f'ca_bundle = "{spelling}"\n')
        cli("doctor")
