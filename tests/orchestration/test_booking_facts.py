"""Two daily exports of a few made-up flights, with the awkward cases of real ones."""

import pytest

from offblock.warehouse.connection import records
from offblock.warehouse.published import open_published
from tests.support import build, load_text

FLIGHTS = "date,flight_no,route,capacity,passengers,cancelled\n"
CURVE = "date,flight_no,route,days_to_departure,cumulative_bookings\n"
FIRST = (
    CURVE
    + """2024-02-01,SWAP,,28,40
2024-02-01,SWAP,,10,76
2024-02-01,LEGS,A-B,10,10
2024-02-01,LEGS,B-C,10,20
2024-02-01,LEGS,,28,5
2024-02-01,LOST,,10,5
2024-02-01,GAP,,28,30
2024-02-01,GONE,,10,30
2024-01-20,SWAP,,28,20
2024-01-20,SWAP,,10,50
2024-01-20,SWAP,,3,70
""",
    FLIGHTS
    + """2024-01-20,SWAP,A-D,100,80,0
2024-01-21,OVER,A-G,100,103,0
2024-02-01,SWAP,A-D,200,,0
2024-02-02,SWAP,A-D,,,0
2024-02-01,LEGS,A-B,100,,0
2024-02-01,LEGS,B-C,100,,0
2024-02-01,GAP,A-E,100,#DIV/0!,0
2024-02-01,GONE,A-F,100,,0
2024-02-05,OFF,A-F,100,,1
""",
)
SECOND = (
    FLIGHTS
    + """2024-02-01,SWAP,A-D,100,90,0
2024-02-01,LEGS,A-B,100,89,0
2024-02-01,LEGS,B-C,100,95,0
2024-02-01,GONE,A-F,100,0,1
"""
)


@pytest.fixture(scope="module")
def query(new_cli):
    home = new_cli().home
    home.root.joinpath("offblock.toml").write_text("[load_factor]\ndecision_days = 10\n")
    for text in (*FIRST, SECOND):
        load_text(home, text, "bookings")
    twin = FLIGHTS + "2024-01-21,SWAP,A-D,100,1,0\n"
    load_text(home, twin, "bookings", is_simulated=True)
    build(home, "2024-02-03")

    def run(sql):
        with open_published(home) as con:
            return [tuple(row.values()) for row in records(con, sql)]

    return run


def on_the_day(query, columns, flight):
    return query(
        f"""select {columns} from load_factor_features left join load_factor_labels using (leg_id)
        where load_factor_features.departure_date = '2024-02-01' and flight_no = '{flight}'
        order by route"""
    )


def test_the_decision_uses_the_old_aircraft_and_the_label_the_new(query):
    assert on_the_day(query, "capacity, load_ratio, is_full", "SWAP") == [(200, 0.38, True)]


def test_a_blank_capacity_is_not_filled_from_a_later_swap(query):
    blank = "flight_no = 'SWAP' and departure_date = '2024-02-02'"
    assert query(f"select capacity from load_factor_features where {blank}") == [(200,)]


def test_each_leg_of_a_number_has_its_own_curve_and_label(query):
    assert on_the_day(query, "bookings, is_full", "LEGS") == [(10, False), (20, True)]


def test_a_cancelled_flight_has_no_label_and_is_dropped_once_that_is_known(query):
    assert on_the_day(query, "is_cancelled, is_full", "GONE") == [(True, None)]
    assert not query("from load_factor_features where flight_no = 'OFF'")


def test_any_grid_of_snapshots_gives_pickup(query):
    # Its own curve rose 2 seats a day. The flight of 20 January gained 30 from 10 days out.
    ((own, before_the_grid, advanced),) = on_the_day(
        query, "pickup_9_days, pickup_24_days, flight_28_pickup", "SWAP"
    )
    assert (own, before_the_grid) == (18 / 200, None)
    assert advanced == pytest.approx(30 / 200)


def test_gaps_are_counted_and_never_joined_away(query):
    assert on_the_day(query, "snapshot_days_out, bookings", "GAP") == [(28, 30)]
    counts = "select finding, row_count from load_factor_data_quality where needs_attention"
    assert dict(query(counts)) == {
        "decision-day snapshot missing": 3,
        "unreadable value ignored": 1,
        "snapshot of a flight that is not in flight_day": 1,
        "snapshot names no route, and its number has several legs": 1,
    }


def test_an_overbooked_flight_only_warns(query):
    warned = "select rule from check_results where status = 'warned' and mart like '%labels'"
    assert query(warned) == [("The load factor is at most 1, unless the flight was overbooked",)]


def test_simulated_flights_stay_out_of_a_real_airline(query):
    for mart in ("features", "labels"):
        assert query(f"select bool_or(is_simulated) from load_factor_{mart}") == [(False,)]
