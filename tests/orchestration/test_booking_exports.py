"""Nightly exports repeat each other. Only their news is kept, and no file is read twice."""

import os

import pytest

from offblock.products.load_factor import exports
from offblock.products.load_factor.scope import LoadFactorSettings
from offblock.products.load_factor.task import TASK
from offblock.records import loads
from offblock.warehouse import work
from offblock.warehouse.run import Run
from tests.support import in_work, load_text, utc

FLIGHTS = "date,flight_no,capacity,export_date\n"
CURVE = "date,flight_no,route,days_to_departure,cumulative_bookings\n"


def export(home, day, seats):
    """Flight A never changes, and so only ever dates its export."""
    rows = f"2024-02-01,A,50,2024-01-{day:02}\n2024-02-01,B,{seats},2024-01-{day:02}\n"
    return load_text(home, FLIGHTS + rows, "bookings").load.load_id


def kept(home, query):
    work.prepare(home)
    run = Run(home, utc("2024-02-01"))
    with run.connect() as con:
        TASK.read(run, con, [asset.name for asset in TASK.readings])
    return [tuple(row.values()) for row in in_work(home, query)]


def seats_of_b(home):
    query = "select day(exported_date), capacity from raw.flight_days where flight_no = 'B'"
    return sorted(kept(home, query))


def test_only_changes_are_kept_through_retractions_and_late_exports(home):
    days = {1: 100, 2: 100, 3: 200, 4: 200, 5: 100, 7: 100, 8: 100}
    ids = {day: export(home, day, seats) for day, seats in days.items()}
    assert seats_of_b(home) == [(1, 100), (3, 200), (5, 100)]
    loads.retract(home, ids[3])
    assert seats_of_b(home) == [(1, 100), (4, 200), (5, 100)]
    export(home, 6, 300)
    right = [(1, 100), (4, 200), (5, 100), (6, 300), (7, 100)]
    assert seats_of_b(home) == right
    work.discard(home)
    assert seats_of_b(home) == right


def test_a_snapshot_is_news_if_the_last_word_on_it_differed(home):
    """The third file puts back what the second said in other words, and is dated by a repeat."""
    newest = "2024-02-01,A,,10,9\n"
    for rows in ("A,,21,5\n2024-02-01,A,,28,1", "A,X-Y,21,6", "A,,28,1\n2024-02-01,A,,21,5"):
        load_text(home, f"{CURVE}{newest}2024-02-01,{rows}\n", "bookings")
    query = """select list(bookings order by days_out) from raw.booking_curves
        group by loaded_at order by loaded_at"""
    assert kept(home, query) == [([9, 5, 1],), ([9, 6],), ([9, 5],)]


def test_an_export_is_read_again_only_if_it_changed(home):
    settings = LoadFactorSettings(export_folder="exports")
    (path := home.root / "exports" / "flights.csv").parent.mkdir(parents=True)
    path.write_text(FLIGHTS + "2024-02-01,A,50,\n")
    exports.take_in(home, settings)
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(loads, "sha256_of")
        exports.take_in(home, settings)
    modified = path.stat().st_mtime_ns
    path.write_text(FLIGHTS + "2024-02-01,A,60,\n")
    os.utime(path, ns=(modified, modified))
    exports.take_in(home, settings)
    assert len(loads.history(home)) == 2
