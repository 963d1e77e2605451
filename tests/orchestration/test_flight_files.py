"""`load flights`: every layout, files as people save them, and files that cannot be used."""

import bz2
import gzip
import io
import lzma
from datetime import date

import pandas as pd
import pytest

from offblock.base.errors import OffblockError
from offblock.ingest import files
from offblock.ingest.parsing import values
from offblock.records import loads
from offblock.warehouse.connection import connect, literal, scalar
from tests.parsed import loaded_rows
from tests.support import load_text, real, utc, zipped

CLEAN = """\
FL_DATE,OP_UNIQUE_CARRIER,OP_CARRIER_FL_NUM,TAIL_NUM,ORIGIN,DEST,CRS_DEP_TIME,DEP_DELAY,ARR_DELAY,DISTANCE
2025-07-03,NA,12,N1ZZ,JFK,LAX,0935,-5,20,2475
2025-07-14,ZZ,7,N2ZZ,BOS,JFK,2400,,,187
"""
HEADER, FIRST, SECOND = CLEAN.splitlines()
MOVEMENTS = "airport,direction,carrier,flight_number,other_airport,scheduled_at,actual_at\n"


def respelled(*pairs, text=CLEAN):
    for old, new in pairs:
        text = text.replace(old, new)
    return text


def dated(first, second):
    return respelled(("2025-07-03", first), ("2025-07-14", second))


SAVED_AS = {
    "semicolons and decimal commas.csv": respelled(
        (",", ";"), ("-5", "-5,00"), ("2475", "2.475,00")
    ),
    "a point between thousands.csv": respelled((",", ";"), ("2475", "2.475"), ("2400", "2.400")),
    "tabs.tsv": CLEAN.replace(",", "\t"),
    "lower case.csv": CLEAN.lower(),
    "windows.csv": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "unicode text.txt": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "utf-16 with no mark.csv": CLEAN.encode("utf-16-le"),
    "turkish capitals.csv": respelled(
        ("ORIGIN", "OR\u0130G\u0130N"), ("DISTANCE", "d\u0131stance")
    ).encode("cp1254"),
    "r write.table.txt": '"'
    + HEADER.replace(",", '" "')
    + f'"\n"1",{FIRST}\n"2",{SECOND}\n'.replace(",,,", ",NA,NA,").replace(",", " "),
    "pandas times.csv": respelled(("0935", "0 days 09:35:00"), ("2400", "1 days 00:00:00")),
    "airport ids.csv": respelled(("JFK", "12478"), ("LAX", "1289203"), ("BOS", "KBOS")),
    "airline dates.csv": dated("03JUL25", "14JUL2025"),
    "a.csv.xz": lzma.compress(CLEAN.encode()),
    "old mac.csv": CLEAN.replace("\n", "\r"),
    "title.csv": f'"Flights, by\norigin"\n\n{CLEAN}',
    "empty rows.csv": f"\n{HEADER}\n\n{FIRST}\n,,,,,,,,,\n , ,\n{SECOND}\n\n",
    "spaces.csv": CLEAN.replace(",", " , "),
    "comma after each line.csv": CLEAN.replace("\n", ",\n"),
    "comma after the header.csv": CLEAN.replace("\n", ",\n", 1),
    "numbers.csv": respelled(("2475", '"2,475"'), ("-5", "\u22125.0"), (",12,", ",0012,")),
    "clocks.csv": respelled(("0935", "9:35 AM"), ("2400", "24:00")),
    "missing.csv": CLEAN.replace(",,,", ",NA,\\N,"),
    "field picker.csv": dated("7/3/2025 12:00:00 AM", "7/14/2025 12:00:00 AM"),
    "day first.csv": dated("03.07.2025", "14.07.2025"),
    "short year.csv": dated("7/3/25 0:00", "7/14/25 0:00"),
    "words.csv": dated('"Thursday, July 3rd, 2025"', "14-Jul-25"),
    "digits.csv": dated("20250703", "45852"),
    "two spellings [1].csv": dated("2025-07-03T00:00:00", "7/14/2025"),
    "a.csv.gz": gzip.compress(CLEAN.encode()),
    "a.csv.bz2": bz2.compress(CLEAN.encode()),
    "dotted.zip": zipped({"./a.csv": CLEAN}),
    "a.zip": zipped({"a.csv": CLEAN, "readme.html": "<html>", "Documentation.csv": "FL_DATE,Day"}),
    "a.parquet": pd.read_csv(
        io.StringIO(CLEAN), keep_default_na=False, na_values=[""]
    ).to_parquet(),
}


@pytest.fixture(scope="module")
def shared(new_cli):
    return new_cli().home


@pytest.fixture(scope="module")
def clean(shared):
    return loaded_rows(shared, load_text(shared, CLEAN).load)


def test_a_clean_file(clean):
    assert [
        (r["flight_date"], r["carrier"], r["scheduled_departure_clock"], r["is_cancelled"])
        for r in clean
    ] == [(date(2025, 7, 3), "NA", 935, False), (date(2025, 7, 14), "ZZ", 2400, True)]
    assert (clean[0]["departure_delay_minutes"], clean[0]["distance_miles"]) == (-5, 2475)


@pytest.mark.parametrize("name", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_the_clean_one(shared, clean, name):
    receipt = load_text(shared, SAVED_AS[name], name=name)
    assert not receipt.set_aside
    assert loaded_rows(shared, receipt.load) == clean


def test_a_date_that_could_be_either_needs_the_option_or_a_month_column(home):
    text = dated("07/03/2025", "07/04/2025")
    with pytest.raises(OffblockError, match=r"'07/03/2025'.*--dates"):
        load_text(home, text)
    told = loaded_rows(home, load_text(home, text, options={"dates": "dmy"}).load)
    assert min(row["flight_date"] for row in told) == date(2025, 3, 7)
    with_month = respelled(("FL_DATE", "MONTH,FL_DATE"), ("\n07", "\n7,07"), text=text)
    witnessed = loaded_rows(home, load_text(home, with_month).load)
    assert min(row["flight_date"] for row in witnessed) == date(2025, 7, 3)


def test_garbled_bytes_cost_the_tail_and_not_the_flight(home):
    rows = loaded_rows(home, load_text(home, CLEAN.encode().replace(b"N1ZZ", b"N123\xe4\xe6")).load)
    assert [row["tail_number"] for row in rows] == [None, "N2ZZ"]


def test_the_data_expo_layout_needs_no_header(home):
    line = "2008,4,3,4,1210,1200,1400,1330,ZZ,5,N1ZZ,110,90,95,30,10,MCI,BNA,491,6,9,0,,0,NA,,,,\n"
    (row,) = loaded_rows(home, load_text(home, line).load)
    assert (row["origin"], row["scheduled_departure_clock"]) == ("MCI", 1200)
    assert (row["departure_delay_minutes"], row["arrival_delay_minutes"]) == (10, 30)


def test_rows_are_set_aside_counted_and_shown(cli):
    faults = {
        "unknown origin": FIRST.replace("JFK", "99999"),
        "unknown destination": FIRST.replace("LAX", "L.A."),
        "no usable date": FIRST.replace("07-03", "02-30"),
        "no carrier": FIRST.replace("NA", ""),
        "no scheduled departure time": FIRST.replace("0935", ""),
        "unreadable scheduled_departure_clock": FIRST.replace("0935", "0975"),
        "unreadable departure_delay_minutes": FIRST.replace("-5", "5.5"),
        "unreadable arrival_delay_minutes": FIRST.replace(",20,", ",99999999,"),
        "the line does not fit the header": FIRST[:25],
    }
    path = cli.home.root.parent / "flights.csv"
    path.write_text(CLEAN + "\n".join(faults.values()))
    assert "2 rows loaded, 9 set aside" in cli("load", "flights", path).out
    shown = {row["reason"]: row["row"] for row in cli("loads", "show", 1, "--csv").rows}
    assert {reason for reason in shown if not reason.startswith("kept: ")} == faults.keys()
    assert "origin=99999" in shown["unknown origin"]
    assert shown["the line does not fit the header"] == FIRST[:25]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "\n\n", "is empty"),
        ("a.csv", HEADER, "no usable rows"),
        ("a.csv", "<html>Not found</html>", "no header"),
        ("a.csv", CLEAN.replace("DEST", "TO"), "no destination"),
        ("a.csv", CLEAN.replace("CRS_DEP_TIME", "X"), "no scheduled departure"),
        ("a.csv", CLEAN + "\0", "--encoding"),
        ("a.csv", "x" * 2**21, "limit of 1 MiB"),
        ("a.csv", CLEAN.replace("N1ZZ", '"N1ZZ'), "never closed"),
        ("a.xlsx", b"PK", "workbook"),
        ("a.zip", zipped({"a.csv": CLEAN})[:-30], "damaged"),
        ("a.zip", zipped({"a.html": "x"}), "no CSV"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-12], "damaged"),
        ("a.csv.gz", CLEAN, "damaged"),
        ("a.parquet", CLEAN, "damaged"),
        ("a.csv", MOVEMENTS + "SFO,D,ZZ,1,SEA,2025-07-11 06:30,", "--time-zone"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_an_unusable_file_names_its_cause_and_changes_nothing(home, name, content, cause):
    with pytest.raises(OffblockError, match=cause):
        load_text(home, content, name=name)
    assert not loads.history(home)


def test_a_folder_loads_its_good_files_once(cli, tmp_path):
    (folder := tmp_path / "downloads").mkdir()
    (folder / "a.csv").write_text("not a table")
    (folder / "b.csv").write_text(CLEAN)
    (folder / "readme.txt").write_text("About these files")
    first = cli("load", "flights", folder, ok=False)
    assert "b.csv: 2 rows loaded" in first.out
    assert "a.csv" in first.err
    assert "readme" not in first.err
    assert "already loaded" in cli("load", "flights", folder / "b.csv").out
    assert len(cli("loads", "--csv").rows) == 1


def test_movement_times_in_any_iso_form_or_a_named_zone(home):
    forms = ["T06:30:00Z", "T06:30Z", " 06:30:00.000 UTC", "T09:30+03", " 08:30 +0200", " 9:30"]
    text = MOVEMENTS + "".join(f"IST,Dep,ZZ,1,ESB,2025-07-11{form},\n" for form in forms)
    rows = loaded_rows(home, load_text(home, text, options={"time_zone": "Europe/Istanbul"}).load)
    assert [row["scheduled_at"] for row in rows] == [utc("2025-07-11T06:30Z")] * len(forms)


@pytest.mark.parametrize(
    ("text", "right"),
    [("1,5", 1.5), ("1.013,2", 1013.2), ("1,013.2", 1013.2), ("1,013", None), ("inf", None)],
)
def test_a_number_is_read_or_left_unread_but_never_guessed(text, right):
    assert scalar(connect(), f"select {values.number(literal(text))}") == right


def test_a_round_thousand_is_not_read_as_its_first_digit(home):
    receipt = load_text(home, f"{HEADER}\n{FIRST.replace('2475', '2.000')}")
    assert [row["distance_miles"] for row in loaded_rows(home, receipt.load)] == [2000]


def test_minutes_that_could_be_a_fraction_or_thousands_are_set_aside(home):
    spellings = ["12.333", "5.500", "-2.333", '"5,500"', '"5,000"', '"1.200,00"', "5.000", "1 200"]
    text = "\n".join(
        [
            HEADER,
            *(
                FIRST.replace("-5", own).replace(",12,", f",{n},").replace(",20,", ",,")
                for n, own in enumerate(spellings, 1)
            ),
        ]
    )
    receipt = load_text(home, text)
    assert receipt.set_aside == {"unreadable departure_delay_minutes": 5}
    assert [row["departure_delay_minutes"] for row in loaded_rows(home, receipt.load)] == [
        1200,
        5,
        1200,
    ]


@pytest.mark.parametrize(
    ("name", "rows", "set_aside"),
    [
        ("bts-layouts/data-expo-no-header.csv", 1501, 0),
        ("bts-layouts/data-expo.csv", 1500, 0),
        ("bts-layouts/kaggle-2015.csv", 1500, 0),
        ("bts-layouts/picker-2017.csv", 1469, 31),
        ("bts-layouts/picker-resaved-by-excel.csv", 1500, 0),
        ("bts-layouts/prezip-old-names.csv", 9, 0),
        ("bts-layouts/prezip-resaved-by-pandas.csv", 1500, 0),
        ("course/FlightTime.csv", 731, 12),
    ],
)
def test_real_layouts(home, name, rows, set_aside):
    receipt = files.load(home, "flights", real(name))
    assert (receipt.rows, receipt.set_aside.total()) == (rows, set_aside), receipt.set_aside
