"""`load` says what it could not read or did not use: cells, rows, files and options."""

import gzip

import pytest

from offblock.base.errors import OffblockError
from offblock.ingest import files
from tests.parsed import loaded_column
from tests.support import load_text, utc, zipped

BTS = "FL_DATE,CARRIER,FL_NUM,ORIGIN,DEST,CRS_DEP_TIME,DEP_DELAY"
BTS_ROW = "2025-07-14,ZZ,{},JFK,BOS,0900,5"
# Each layout's header, and a row that takes its flight number.
LAYOUTS = {
    "bts": (BTS, BTS_ROW),
    "legs": (
        "carrier,flight_number,origin,destination,scheduled_departure_at,actual_departure_at",
        "ZZ,{},JFK,BOS,2025-07-14T13:00Z,2025-07-14T13:05Z",
    ),
    "movements": (
        "airport,direction,carrier,flight_number,other_airport,scheduled_at,actual_at",
        "JFK,departure,ZZ,{},BOS,2025-07-14T13:00Z,2025-07-14T13:05Z",
    ),
}
ONE_FLIGHT = f"{BTS}\n{BTS_ROW.format(1)}\n"


def with_column(layout, title, cells):
    header, row = LAYOUTS[layout]
    rows = (f"{row.format(number)},{cell}" for number, cell in enumerate(cells, 1))
    return "\n".join([f"{header},{title}", *rows])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_garbled_tail_is_counted_and_shown_and_a_placeholder_is_not(cli, layout):
    tails = ["N123äæ", "#REF!", "UNKNOW", "0", "NA", "", " tc-jja "]
    receipt = load_text(cli.home, with_column(layout, "tail_number", tails))
    assert loaded_column(cli.home, receipt.load, "tail_number") == [None] * 6 + ["TC-JJA"]
    assert receipt.notes == {"unreadable tail_number": 2}
    assert "tail_number=N123äæ" in cli("loads", "show", 1, "--csv").out


@pytest.mark.parametrize(
    ("layout", "title", "good"),
    [
        ("bts", "distance", "187"),
        ("legs", "departure_delay_minutes", "5"),
        ("legs", "arrival_delay_minutes", ""),
        ("movements", "delay_minutes", "5"),
    ],
)
def test_an_unreadable_number_that_no_label_needs_is_counted(home, layout, title, good):
    receipt = load_text(home, with_column(layout, title, [good, "#VALUE!"]))
    assert receipt.rows == 2
    assert [n for note, n in receipt.notes.items() if note.startswith(f"unreadable {title}")] == [1]


def test_an_unknown_cancellation_reason_is_counted_unless_the_flight_flew(home):
    text = with_column("bts", "CANCELLED,CANCELLATION_CODE", ["1,B", "1,Strike", "0,N"])
    receipt = load_text(home, text)
    assert loaded_column(home, receipt.load, "cancellation_reason") == ["weather", None, None]
    assert receipt.notes == {"unreadable cancellation_reason": 1}


def test_a_row_above_the_header_is_counted_and_a_title_is_not(home):
    receipt = load_text(home, f"Flights,,,,,,\n{BTS_ROW.format(2)}\n{ONE_FLIGHT}")
    assert (receipt.rows, receipt.set_aside) == (1, {"the line does not fit the header": 1})


def test_a_zip_names_the_data_that_it_leaves_out(home):
    members = {"a.csv": ONE_FLIGHT, "b.csv.gz": gzip.compress(b""), "readme.html": "", "c/": ""}
    (remark,) = load_text(home, zipped(members), name="a.zip").remarks
    assert remark.startswith("a.zip: left out 'b.csv.gz', since")


def test_an_old_copy_in_a_hidden_folder_is_not_loaded(tmp_path):
    (hidden := tmp_path / ".data" / ".ipynb_checkpoints").mkdir(parents=True)
    for folder in hidden, hidden.parent:
        (folder / "a.csv").write_text(ONE_FLIGHT)
    assert files.expand([hidden.parent]) == [hidden.parent / "a.csv"]


def test_damage_that_comes_with_no_message_is_still_explained(tmp_path):
    with (
        pytest.raises(OffblockError, match=r"a\.zip is damaged"),
        files.reading(tmp_path / "a.zip"),
    ):
        raise EOFError  # As zipfile does, for a member that ends early.


@pytest.mark.parametrize("day", ["2025-07-14", '"July 14, 2025"', "14 Jul 2025"])
def test_a_time_zone_applies_to_clocks_under_offblock_s_own_titles(home, day):
    text = f"date,flight_no,origin,destination,scheduled_departure\n{day},ZZ\xa01,JFK,BOS,13:00\n"
    receipt = load_text(home, text, options={"time_zone": "UTC"})
    assert loaded_column(home, receipt.load, "scheduled_departure_at") == [utc("2025-07-14T13:00Z")]


@pytest.mark.parametrize(
    ("title", "is_cancelled"), [("actual_departure", False), ("DepTime", True)]
)
def test_a_blank_departure_is_a_cancellation_only_under_a_bts_title(home, title, is_cancelled):
    text = f"date,carrier,origin,dest,scheduled_departure,{title}\n2025-07-14,ZZ,JFK,BOS,0900,\n"
    assert loaded_column(home, load_text(home, text).load, "is_cancelled") == [is_cancelled]


@pytest.mark.parametrize(
    ("options", "words"),
    [({"time_zone": "UTC"}, "local time"), ({"set:carrier": "YY"}, "in place of 'YY'")],
)
def test_an_option_that_does_not_apply_is_named(home, options, words):
    (remark,) = load_text(home, ONE_FLIGHT, options=options).remarks
    assert words in remark


def test_the_command_line_overrules_a_layout_s_title_for_the_same_meaning(home):
    home.root.mkdir()
    home.settings_file.write_text(
        '[layouts.own]\nkind = "flights"\nmap = {tail_number = "Planned"}'
    )
    text = with_column("bts", "Planned,Flown", ["N1ZZ,N2ZZ"])
    receipt = load_text(home, text, options={"map:Flown": "tail_number"})
    assert loaded_column(home, receipt.load, "tail_number") == ["N2ZZ"]
