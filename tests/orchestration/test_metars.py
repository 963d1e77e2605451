import gzip
import json

import numpy as np
import pandas as pd
import pytest

from offblock.base.errors import OffblockError
from offblock.ingest import files
from offblock.ingest.parsing.metar_text import decode
from tests.parsed import loaded_frame
from tests.support import build, load_text, real, utc, zipped

NOON = utc("2026-07-14T12:00Z")
FIRST = "LTFM 312350Z 02008KT CAVOK 05/01 Q1022"
SECOND = "LTFM 010020Z 03014G25KT 0800 FG VV002 04/04 Q1021"
TIMES = [utc("2025-12-31T23:50Z"), utc("2026-01-01T00:20Z")]


def test_the_month_comes_from_the_receipt_and_not_the_clock():
    assert decode(FIRST, utc("2026-01-01T00:03Z"))["observed_at"] == TIMES[0]


@pytest.mark.parametrize(
    "start", ["METAR COR LTFM 140850Z", "LTFM COR 140850Z", "LTFM 140850Z COR"]
)
def test_a_correction_is_recognised_in_any_position(start):
    row = decode(f"{start} 03014KT 9999 27/18 Q1012", NOON)
    assert (row["station"], row["observed_at"]) == ("LTFM", utc("2026-07-14T08:50Z"))
    assert (row["wind_speed_kt"], row["is_corrected"]) == (14, True)


def test_a_trend_is_no_observation():
    row = decode("LTFM 140850Z 03014KT 9999 FEW030 27/18 Q1012 TEMPO 2000 TSRA BKN008CB", NOON)
    assert (row["visibility_m"], row["present_weather"], row["ceiling_ft"]) == (10000, None, None)


@pytest.mark.parametrize(
    ("group", "metres", "bound"),
    [
        ("1 1/2SM", 2414, None),
        ("11/2SM", 2414, None),
        ("M1/4SM", 402, "at_most"),
        ("P6SM", 9656, "at_least"),
        ("CAVOK", 10000, "at_least"),
        ("9999", 10000, "at_least"),
        ("9999NDV", 10000, "at_least"),
        ("0000", 0, None),
        ("////", None, None),
    ],
)
def test_visibility(group, metres, bound):
    row = decode(f"LTFM 140850Z 03014KT {group} 27/18 Q1012", NOON)
    assert (row["visibility_m"], row["visibility_bound"]) == (metres, bound)


def as_json(**more):
    pairs = zip((FIRST, SECOND), TIMES, strict=True)
    return [{"rawOb": f"METAR {text}", "obsTime": int(at.timestamp())} | more for text, at in pairs]


FORMATS = {
    "awc.json": json.dumps(as_json()),
    "awc.geojson": json.dumps({"features": [{"properties": each} for each in as_json()]}),
    "pandas.json": json.dumps([each | {"obsTime": 1000 * each["obsTime"]} for each in as_json()]),
    "awc.json.gz": gzip.compress(json.dumps(as_json()).encode()),
    "awc.xml": f"""<response><data>
        <METAR><raw_text>{FIRST}</raw_text><observation_time>{TIMES[0]}</observation_time></METAR>
        <METAR><raw_text>{SECOND}</raw_text><observation_time>{TIMES[1]}</observation_time></METAR>
        </data></response>""",
    "awc.csv": f"No errors\n2 results\nraw_text,observation_time\n"
    f"{FIRST},{TIMES[0]}\n{SECOND},{TIMES[1]}",
    "iowa.txt": "#DEBUG: Time Zone -> Europe/Istanbul\nstation\tvalid\tmetar\n"
    f"LTFM\t2026-01-01 02:50\t{FIRST}\nLTFM\t2026-01-01 03:20\t{SECOND}\n",
    "excel.csv": f"\ufeffvalid;metar\r\n31.12.2025 23:50;{FIRST}\r\n01.01.2026 00:20;{SECOND}\r\n",
    "serial.csv": f"valid,metar\n46022.993,{FIRST}\n46023.0139,{SECOND}\n",
    "noaa.txt": f"2025/12/31 23:50\n{FIRST}\n\n2026/01/01 00:20\n{SECOND}\n",
    "ogimet.txt": f"# Query\n202512312350 METAR {FIRST}=\n202601010020 METAR "
    + SECOND.replace(" VV", "\n      VV")
    + "=\n",
    "oldest-first-2025-12.txt": f"{FIRST}\n{SECOND}\n",
    "newest-first-202601.txt": f"SPECI {SECOND}\nMETAR {FIRST}\n",
    "two-columns.csv": f"date,time,metar\n2025-12-31,23:50,{FIRST}\n2026-01-01,00:20,{SECOND}\n",
    "daily-2026-01-01.txt": f"{FIRST}\n{SECOND}\n",
    "dated-once.txt": f"Reports from 2025-12-31\n{FIRST}\n{SECOND}\n",
}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_observations(home, name):
    rows = loaded_frame(home, load_text(home, FORMATS[name], "weather", name).load)
    rows = rows.sort_values("observed_at")
    assert list(rows.observed_at) == TIMES
    assert list(rows.report) == [FIRST, SECOND]
    assert list(rows.iloc[1][["visibility_m", "ceiling_ft", "wind_gust_kt"]]) == [800, 200, 25]


def reports_of(days):
    return "".join(f"LTFM {day:%d%H%M}Z 02008KT CAVOK 05/01 Q1022\n" for day in days)


def test_a_date_at_the_top_does_not_pull_later_reports_back_to_its_month(home):
    days = pd.date_range("2025-12-01 12:00", "2026-01-05 12:00", tz="UTC")
    receipt = load_text(home, f"Reports from 2025-12-01\n{reports_of(days)}", "weather")
    assert list(loaded_frame(home, receipt.load).observed_at) == list(days)


def test_each_file_of_a_zip_has_the_month_of_its_own_name(home):
    days = [utc("2026-01-30T12:00Z"), utc("2026-03-02T12:00Z")]
    content = zipped({f"LTFM-{day:%Y-%m}.txt": reports_of([day]) for day in days})
    receipt = load_text(home, content, "weather", "metars-2026-01.zip")
    assert list(loaded_frame(home, receipt.load).observed_at) == days


def test_a_bare_clock_is_not_put_on_today_s_date(home):
    report = reports_of([pd.Timestamp.now().replace(hour=12, minute=0)])
    with pytest.raises(OffblockError, match="no date that fits"):
        load_text(home, f"time,metar\n12:00,{report}", "weather")


def test_a_late_report_settles_which_way_round_a_bare_date_is(home):
    made_at = utc("2024-02-01T23:50Z")
    receipt = load_text(home, f"date,metar\n01/02/2024,{reports_of([made_at])}", "weather")
    assert list(loaded_frame(home, receipt.load).observed_at) == [made_at]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (FIRST, "not its month"),
        ('[{"rawOb": "LTFM', "cut short"),
        ('{"features": null}', "no list of reports"),
        ('[{"properties": null}, 5]', "no usable rows"),
        ("station,valid,tmpf\nLTFM,2026-07-14 08:50,80.6\n", "no raw report"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(home, text, words):
    with pytest.raises(OffblockError, match=words):
        load_text(home, text, "weather", "weather.txt")


def test_versions_keep_their_receipt_times_and_bad_reports_are_counted(cli):
    reports = [
        ("08:50", "08:53", "LTFM 140850Z 03014KT 0800 FG 20/20 Q1012"),
        ("08:50", "09:10", "LTFM 140850Z COR 03014KT 8000 20/20 Q1012"),
        ("09:20", "09:23", "METAR LTFM 140920Z NIL="),
        ("09:50", "09:53", "LTFM 140950Z ?? GARBLED"),
    ]
    entries = [
        {"obsTime": f"2026-07-14T{made}Z", "receiptTime": f"2026-07-14T{got}Z", "rawOb": text}
        for made, got, text in reports
    ]
    receipt = load_text(cli.home, json.dumps(entries), "weather", "a.json")
    assert (receipt.rows, receipt.set_aside.total()) == (2, 2)
    archive = (
        f"valid,metar\n2026-07-14 08:50,{reports[1][2]}\n2026-07-14 10:20,LTFM 141020Z CAVOK\n"
    )
    load_text(cli.home, archive, "weather")
    build(cli.home, "2026-07-15")
    query = "select strftime(known_at, '%H:%M'), visibility_m::int from marts.weather_observations"
    assert [tuple(row.values()) for row in cli.sql(f"{query} order by known_at")] == [
        ("08:53", "800"),
        ("09:10", "8000"),
        ("10:35", "10000"),
    ]


def test_visibility_and_wind_agree_with_noaa(home):
    path = real("metar/awc-world-2022.csv.gz")
    ours, noaa = loaded_frame(home, files.load(home, "weather", path).load), pd.read_csv(path)
    assert len(ours) == len(noaa)
    for mine, theirs, tolerance in (
        (ours.visibility_m / 1609.344, noaa.visibility_statute_mi, 0.02),
        (ours.wind_speed_kt, noaa.wind_speed_kt, 0.6),
        (ours.wind_gust_kt, noaa.wind_gust_kt, 0.6),
        (ours.wind_direction_degrees.fillna(0), noaa.wind_dir_degrees.fillna(0), 0),
    ):
        share = np.isclose(mine, theirs, rtol=0, atol=tolerance, equal_nan=True).mean()
        print(f"{theirs.name}: {share:.2%} agree")
        assert share >= 0.99
