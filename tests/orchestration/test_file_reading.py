"""`load`: rows that disagree or collide, mappings, workbooks, encodings and limits."""

import shlex
from datetime import date, time
from pathlib import Path

import openpyxl
import pytest

from offblock.base.errors import OffblockError
from offblock.ingest import files
from offblock.ingest.parsing import lines
from offblock.records import loads
from tests.parsed import loaded_column, loaded_rows
from tests.support import load_text, utc

FILES = Path(__file__).parents[1] / "fixtures" / "files"
FULL = (
    "FL_DATE,CARRIER,FL_NUM,ORIGIN,DEST,CRS_DEP_TIME,DEP_TIME,DEP_DELAY,CRS_ARR_TIME,ARR_TIME,"
    "ARR_DELAY,CRS_ELAPSED_TIME,ACTUAL_ELAPSED_TIME,CANCELLED,DIVERTED\n"
)
SHORT = "FL_DATE,CARRIER,FL_NUM,ORIGIN,DEST,CRS_DEP_TIME,DEP_DELAY\n"
ROW = "2025-07-14,ZZ,1,JFK,BOS,0900,5\n"
OUT, IN = "departure_delay_minutes", "arrival_delay_minutes"
# A flight from JFK to BOS, and either its right values or why it is set aside.
DISAGREEMENTS = {
    "0900,0930,30,1010,1040,30,70,70,0,0": {OUT: 30, "note": None},
    "0900,0930,5,1010,1040,30,70,70,0,0": {OUT: 30},
    "0900,1130,30,1010,1040,30,70,70,0,0": {OUT: 30, "actual_departure_clock": None},
    "0700,0930,30,1010,1040,30,70,,0,0": {"scheduled_departure_clock": 900},
    "0900,0930,30,1010,1040,3,70,70,0,0": {IN: 30},
    "0900,0930,30,1010,1040,30,170,,0,0": {"scheduled_elapsed_minutes": None},
    "0900,0930,30,1010,1040,30,70,1510,0,0": {"actual_elapsed_minutes": None},
    "2240,0540,-1020,2350,0651,421,70,71,0,0": {OUT: 420},
    "0,0005,5,0110,0115,5,70,70,0,0": {"scheduled_departure_clock": 0, "note": None},
    "2350,0,10,0100,0110,10,70,70,0,0": {"actual_departure_clock": 0, "note": None},
    "0,,,1010,,,70,,1,0": {"scheduled_departure_clock": 900, "is_cancelled": True},
    "0900,0,0,1010,0,0,70,0,1,0": {OUT: None, IN: None, "is_cancelled": True},
    "0900,0905,5,1010,0,0,70,0,0,1": {OUT: 5, IN: None, "is_diverted": True},
    "0900,0905,5,1010,0800,,70,,0,1": {IN: 1310},
    "0900,,30,1010,,30,70,65,0,0": {"actual_elapsed_minutes": 65},
    "0,,,0,,,70,,1,0": "no scheduled departure time",
    "0900,0930,5,1010,1040,30,70,,0,0": "the departure's schedule, clock and delay disagree",
    "0900,0930,30,1010,1040,3,,,0,0": "the arrival's schedule, clock and delay disagree",
    "0900,1100,120,1010,1015,5,70,,0,0": "it arrives before it left",
    "0900,1100,,1010,1015,,70,,0,0": "it arrives before it left",
    "0900,,,0850,,,,,0,0": "it is due to arrive before it leaves",
    "0900,0930,30,1010,1040,30,70,70,1,0": "it is cancelled, but arrived",
    "0900,,,1010,,,70,,perhaps,0": "unreadable is_cancelled",
}


def saved(cli, name, content):
    (path := cli.home.root.parent / name).write_bytes(
        content if isinstance(content, bytes) else content.encode()
    )
    return path


@pytest.fixture(scope="module")
def checked(new_cli):
    home = new_cli().home
    text = "".join(f"2025-07-14,ZZ,{n},JFK,BOS,{row}\n" for n, row in enumerate(DISAGREEMENTS, 1))
    rows = loaded_rows(home, load_text(home, FULL + text).load, "problem is distinct from ''")
    return {list(DISAGREEMENTS)[int(row["flight_number"]) - 1]: row for row in rows}


@pytest.mark.parametrize("row", DISAGREEMENTS)
def test_a_row_is_repaired_from_the_rest_of_it_or_set_aside(checked, row):
    right = DISAGREEMENTS[row]
    right = {"problem": right} if isinstance(right, str) else {"problem": None} | right
    assert {name: checked[row][name] for name in right} == right


def test_repairs_and_unreadable_cells_are_reported(cli):
    text = SHORT.replace("\n", ",TAXI_OUT\n") + ROW.replace("\n", ",#REF!\n")
    text += "2025-07-14,ZZ,2,JFK,QQZ,0900,5,9\n2005-07-14,ZZ,3,ECP,ATL,0900,5,9\n"
    said = cli("load", "flights", saved(cli, "a.csv", text)).out
    assert "3 rows loaded, 0 set aside" in said
    assert "1 with 'unreadable taxi_out_minutes'" in said
    assert '1 with "an airport\'s code was not in use on that date"' in said
    assert "#REF!" in cli("loads", "show", 1).out


def test_a_diversion_airport_means_a_diversion_unless_the_flight_was_cancelled(home):
    text = SHORT.replace("\n", ",CANCELLED,DIV1_AIRPORT\n")
    text += "2025-07-14,ZZ,1,JFK,BOS,0900,5,0,PVD\n2025-07-14,ZZ,2,JFK,BOS,0900,5,1,JFK\n"
    assert loaded_column(home, load_text(home, text).load, "is_diverted") == [True, None]


def test_an_arrival_that_cannot_be_timed_is_counted(home):
    receipt = load_text(home, FULL + "2025-07-14,ZZ,1,JFK,QQZ,0900,0930,30,1010,1040,30,,,0,0\n")
    assert [note[:23] for note in receipt.notes] == ["its arrival has no time"]


@pytest.mark.parametrize(("other", "right"), [("12", "1000"), ("12.000", "1")])
def test_the_other_flight_numbers_tell_thousands_from_decimals(home, other, right):
    text = SHORT + ROW.replace(",1,", ",1.000,") + ROW.replace(",1,", f",{other},")
    assert loaded_column(home, load_text(home, text).load, "flight_number") == [right, "12"]


def test_one_collision_is_set_aside_and_a_repeat_is_none(home):
    receipt = load_text(home, SHORT + ROW + ROW + ROW.replace(",5", ",3"))
    assert receipt.set_aside == {"another row describes the same flight differently": 1}
    assert loaded_column(home, receipt.load, OUT) == [5, 5]


@pytest.mark.parametrize(
    ("kind", "header", "row"),
    [
        (
            "flights",
            f"id,{SHORT.strip()},Stage",
            "{n},2025-07-14,ZZ,{flight},JFK,BOS,0900,{n},{stage}",
        ),
        (
            "bookings",
            "id,date,flight_no,dtd,booked,Stage",
            "{n},2025-07-14,{flight},21,{n},{stage}",
        ),
    ],
)
def test_many_collisions_refuse_a_new_file_and_name_the_column(home, tmp_path, kind, header, row):
    rows = [row.format(n=n, flight=n // 2 + 1, stage="AB"[n % 2]) for n in range(6)]
    with pytest.raises(OffblockError, match=r"3 rows .* 'Stage' tells them apart"):
        load_text(home, "\n".join([header, *rows]), kind)
    assert not loads.history(home)
    stored, _ = loads.add(home, kind, tmp_path / "file.csv", lambda load: None)
    receipt = files.receipt(home, stored)
    assert (receipt.set_aside + receipt.notes).total() == 3


def test_a_refusal_shows_a_mapping_that_works_and_is_kept(cli, monkeypatch):
    monkeypatch.chdir(FILES / "flights")
    refusal = cli("load", "flights", "own-titles.csv", ok=False).err
    assert "Ref, OpDay, Flt, DepStn, ArrStn, STD, ATD" in refusal
    (command,) = [line for line in refusal.splitlines() if line.startswith("  offblock ")]
    assert "1 rows loaded" in cli(*shlex.split(command)[1:]).out
    assert "--map origin=DepStn" in cli("loads", "--csv").rows[0]["options"]
    (stored,) = loads.history(cli.home)
    (row,) = loaded_rows(cli.home, stored)
    assert (row["carrier"], row["flight_number"]) == ("ZZ", "91")
    assert row["actual_departure_at"] == utc("2017-02-07T07:31Z")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--map", "FL_NUM"], "--map takes"),
        (["--map", "number=FL_NUM"], "'number' is no meaning"),
        (["--map", "cancelled=Cxl"], "no such title"),
        (["--time-zone", "Mars"], "--time-zone: 'Mars'"),
        (["--encoding", "base64"], "--encoding: 'base64'"),
    ],
)
def test_a_wrong_option_is_refused(cli, options, cause):
    assert cause in cli("load", "flights", saved(cli, "a.csv", SHORT + ROW), *options, ok=False).err


def test_a_layout_in_the_settings_reads_its_own_files_and_no_others(cli):
    cli.home.root.mkdir()
    cli.home.settings_file.write_text(
        """[layouts.operations]
        kind = "flights"
        dates = "dmy"
        time_zone = "UTC"
        set = {carrier = "ZZ"}
        [layouts.operations.map]
        date = "Gün"
        flight_number = "Sefer"
        route = "Hat"
        scheduled_departure = "STD"
        actual_departure = "ATD"
        scheduled_arrival = "STA"
        actual_arrival = "ATA"
        status = "Durum"
        """,
        encoding="utf-8",
    )
    text = (
        "GÜN;Sefer;Hat;STD;ATD;STA;ATA;Durum\n01.02.2026;7;İST-ESB;23:50;00:15;01:00;01:20;İndi\n"
    )
    own = load_text(cli.home, text + "01.02.2026;8;IST-ESB;12:00;00:00;13:10;00:00;İptal\n")
    flown, cancelled = loaded_rows(cli.home, own.load)
    assert [
        flown[f"{when}_at"]
        for when in ("scheduled_departure", "actual_departure", "actual_arrival")
    ] == [
        utc("2026-02-01T23:50Z"),
        utc("2026-02-02T00:15Z"),
        utc("2026-02-02T01:20Z"),
    ]
    assert (cancelled["is_cancelled"], cancelled["actual_departure_at"]) == (True, None)
    other = load_text(cli.home, SHORT + ROW.replace("2025-07-14", "7/3/2025 12:00:00 AM"))
    assert (other.load.options, loaded_column(cli.home, other.load, "flight_date")) == (
        {},
        [date(2025, 7, 3)],
    )


def test_a_blank_time_under_a_mapped_title_is_no_cancellation(home):
    text = "date,carrier,origin,dest,STD,ATD\n2025-07-14,ZZ,JFK,BOS,0900,\n"
    options = {"map:STD": "scheduled_departure", "map:ATD": "actual_departure"}
    assert loaded_column(home, load_text(home, text, options=options).load, "is_cancelled") == [
        False
    ]


def test_movement_times_as_people_write_them(home):
    forms = [
        "14.07.2026 06:30",
        "14/07/26 6:30 AM",
        "14JUL26 0630",
        "46217.2708333",
        "2026-07-14 06:30",
    ]
    text = "airport,direction,carrier,flight_number,other_airport,scheduled_at,actual_at\n"
    text += "".join(f"IST,D,TK,{n},JFK,{form},06:48\n" for n, form in enumerate(forms, 1))
    rows = loaded_rows(home, load_text(home, text, options={"time_zone": "local"}).load)
    assert [(row["scheduled_at"], row["actual_at"]) for row in rows] == [
        (utc("2026-07-14T03:30Z"), utc("2026-07-14T03:48Z"))
    ] * len(forms)


def test_a_folder_s_workbook_is_read_and_what_is_left_out_is_named(cli, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this export"])
    sheet = book.create_sheet("July")
    for row in (
        ["Flights"],
        SHORT.strip().split(","),
        [date(2025, 7, 14), "ZZ", 1.0, "JFK", "BOS", time(9), 5],
    ):
        sheet.append(row)
    (folder := tmp_path / "exports").mkdir()
    book.save(folder / "a.xlsx")
    (folder / "b.pdf").write_text("")
    said = cli("load", "flights", folder).out
    assert "b.pdf: left out" in said
    assert "a.xlsx[Sheet] is no table of flights" in said
    (row,) = loaded_rows(cli.home, loads.find(cli.home, 1))
    assert (row["flight_date"], row["flight_number"], row["scheduled_departure_clock"]) == (
        date(2025, 7, 14),
        "1",
        900,
    )


def test_every_misfit_line_is_counted(home):
    text = SHORT + (ROW + "too,short\n" + ROW.replace("\n", ",too,long\n")) * 60_000
    receipt = load_text(home, text)
    assert (receipt.rows, receipt.set_aside.total()) == (60_000, 120_000)


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ("a," * 950_000 + "\n", "limit of 1 MiB"),
        ("a\n" * 3000, "limit of 1,000 lines"),
        ('2025-07-14,"ZZ,2,JFK,BOS,0900,5\n2025-07-14,"ZZ",3,JFK,BOS,0900,5\n', "never closed"),
    ],
    ids=["line", "misfits", "quotation mark"],
)
def test_limits_hold(home, monkeypatch, rest, cause):
    monkeypatch.setattr(lines, "MAX_MISFITS", 1000)
    with pytest.raises(OffblockError, match=cause):
        load_text(home, SHORT + ROW + rest)


def test_a_quoted_line_break_survives_a_cut_between_chunks():
    misfits = []
    text = b"".join(lines.fitting("a", ['1,"x\n', 'y"\n2,z\n3\n'], ",", 2, misfits))
    assert (text, misfits) == (b'1,"x\ny"\n2,z\n', ["3"])


def test_hourly_weather_takes_a_zone_and_must_agree_with_its_own_hour(cli):
    cli("load", "weather", FILES / "weather/hourly-weather-no-offset.csv", "--time-zone", "UTC")
    (row,) = loaded_rows(cli.home, loads.find(cli.home, 1))
    assert (row["station"], row["hour_at"], row["temperature_f"]) == (
        "KPDX",
        utc("2022-03-15T06:00Z"),
        50,
    )
    refusal = cli(
        "load", "weather", FILES / "weather/hourly-weather-time-hour-disagrees.csv", ok=False
    )
    assert "its hour contradicts time_hour" in refusal.err


@pytest.mark.parametrize("name", ["tr-utf8.csv", "tr-cp1254.csv", "tr-utf16.txt"])
def test_a_turkish_export(home, name):
    receipt = files.load(home, "bookings", FILES / "bookings" / name)
    names = "market", "is_cancelled", "holiday", "event"
    assert [tuple(row[name] for name in names) for row in loaded_rows(home, receipt.load)] == [
        ("iç hat", False, 1, 0),
        ("iç hat", True, 0, 0),
        ("d\u0131ş hat", False, 0, 0),
        ("d\u0131ş hat", True, 0, 0),
    ]
    assert not receipt.notes


def test_the_encoding_can_be_overruled(home):
    text = "date,flight_no,capacity,market\n2024-06-16,1,180,Αθήνα\n".encode("cp1253")
    receipt = load_text(home, text, "bookings", options={"encoding": "cp1253"})
    assert loaded_column(home, receipt.load, "market") == ["αθήνα"]


@pytest.mark.parametrize(
    ("name", "right"),
    [
        ("airline-dates.csv", {"departure_date": [date(2026, 5, 22), date(2026, 5, 23)]}),
        ("booking-date-curve.csv", {"days_out": [0, 7, 21], "bookings": [141, 110, 60]}),
        ("tr-percent.csv", {"load_factor": [0.95, 0.855]}),
        ("status.csv", {"is_cancelled": [True, True, False], "passengers": [40, 40, None]}),
    ],
)
def test_booking_files(home, name, right):
    receipt = files.load(home, "bookings", FILES / "bookings" / name)
    assert {name: loaded_column(home, receipt.load, name) for name in right} == right


def test_an_unknown_word_in_a_calendar_column_is_a_name_only_where_it_cannot_be_yes_or_no(home):
    text = """date,flight_no,capacity,holiday,event
        2024-06-16,1,180,IGAZ,Expo
        2024-06-17,1,180,HAMIS,
        2024-06-18,1,180,HAMIS,no"""
    receipt = load_text(home, text, "bookings")
    assert receipt.notes == {"unreadable holiday": 3}
    assert [(row["holiday"], row["event"]) for row in loaded_rows(home, receipt.load)] == [
        (None, 1),
        (None, 0),
        (None, 0),
    ]


def test_bookings_by_booking_date_must_be_known_to_be_cumulative(home):
    text = "date,flight_no,booking_date,bookings\n2024-06-16,1,2024-06-01,5\n"
    with pytest.raises(OffblockError, match="each day's new ones"):
        load_text(home, text, "bookings")
    receipt = load_text(home, text, "bookings", options={"map:bookings": "cumulative_bookings"})
    assert loaded_column(home, receipt.load, "days_out") == [15]
