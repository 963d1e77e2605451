import re
from datetime import date

import numpy as np
import pandas as pd
import pytest

from offblock.simulators.istanbul.timetable import HOURLY_LATE_PERCENT
from offblock.simulators.istanbul.world import ZONE, Shift, simulate

FIRST, LAST = date(2026, 7, 1), date(2026, 7, 28)


@pytest.fixture(scope="module")
def month():
    return simulate(FIRST, LAST)


def test_it_matches_the_known_facts(month):
    listed = [flight for flight in month.listed if flight.direction == "departure"]
    flown = [flight for flight in listed if flight.actual_at]
    delays = pd.Series([flight.delay_minutes for flight in flown])
    turkish = [flight.callsign for flight in flown if flight.carrier == "TK"]
    by_hour = (delays >= 15).groupby([f.scheduled_at.astimezone(ZONE).hour for f in flown]).mean()
    assert len(listed) == 877 * 28
    assert (delays >= 15).mean() == pytest.approx(0.117, abs=0.01)
    assert delays[delays >= 15].median() == pytest.approx(30, abs=2)
    assert np.corrcoef(by_hour, HOURLY_LATE_PERCENT)[0, 1] > 0.75
    assert np.mean([not re.fullmatch(r"THY\d+", c) for c in turkish]) == pytest.approx(
        0.8, abs=0.04
    )
    assert np.mean([flight.is_seen for flight in flown]) == pytest.approx(0.63, abs=0.01)
    assert len(flown) < len(listed)
    assert any(flight.is_swapped for flight in flown)


def test_no_aircraft_leaves_before_it_is_back_so_delay_propagates(month):
    legs = month.movements().dropna().sort_values("actual_at")
    inbound = legs.groupby("tail_number").shift()
    turns = (legs.direction == "departure") & inbound.direction.notna()
    assert (inbound.direction[turns] == "arrival").all()
    assert (legs.actual_at - inbound.actual_at)[turns].min() >= pd.Timedelta(minutes=45)
    is_late = (legs.actual_at - legs.scheduled_at >= pd.Timedelta(minutes=15))[turns]
    came_late = (inbound.actual_at - inbound.scheduled_at >= pd.Timedelta(minutes=30))[turns]
    assert is_late[came_late].mean() > 2.5 * is_late[~came_late].mean()


def test_a_planted_shift_changes_only_its_own_days():
    last = date(2026, 7, 2)
    plain, shifted = (
        simulate(FIRST, last, shift=shift).movements().query("direction == 'departure'")
        for shift in (None, Shift(last, share=0.2))
    )
    is_before = plain.scheduled_at.dt.tz_convert(ZONE).dt.date < last
    assert plain[is_before].equals(shifted[is_before])
    late = [
        (frame.actual_at - frame.scheduled_at >= pd.Timedelta(minutes=15))[~is_before].mean()
        for frame in (plain, shifted)
    ]
    assert late[1] - late[0] == pytest.approx(0.18, abs=0.06)


def test_nothing_after_the_as_of_time_is_written(month):
    as_of = pd.Timestamp("2026-07-03T09:00Z")
    assert month.movements(as_of).actual_at.max() <= as_of
    assert month.metars(as_of).received_at.max() <= as_of
