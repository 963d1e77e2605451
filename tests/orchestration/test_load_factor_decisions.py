"""When a forecast becomes an action, on made-up forecasts."""

from datetime import date

import pandas as pd
import pytest

from offblock.products.load_factor import actions, decisions
from offblock.products.load_factor.scope import LoadFactorSettings, Scope
from offblock.warehouse import tables
from offblock.warehouse.connection import connect
from tests.published import AS_OF, DECIDED, score


def todo(*chances, said=(), settings=None, today=date(2024, 5, 20), scored=None, **newest):
    """The actions on one leg that is scored at D-21, and forecast again on each later day."""
    rows = [score(1, "OB1", p, 0.2, days_out=21 - n, revision=n + 1) for n, p in enumerate(chances)]
    rows[0] |= scored or {}
    rows = pd.DataFrame([*rows[:-1], rows[-1] | newest]).assign(
        snapshot_days_out=lambda rows: rows.days_out
    )
    only_scored = ["pickup_probability", "should_close", "pickup_should_close", "is_fallback"]
    overrides = [
        {"override_id": n, "leg_id": 1, "action": action, "as_of_date": AS_OF.date()}
        | {"is_standing": n == len(said)}
        for n, action in enumerate(said, 1)
    ]
    with connect() as con:
        tables.write(con, "marts.load_factor_scores", rows[:1])
        later = rows[1:].drop(columns=[*only_scored, "cost_ratio"])
        tables.write(con, "marts.load_factor_reforecasts", later)
        tables.write(con, "marts.load_factor_overrides", overrides)
        curves = [
            {"leg_id": week + 1, "departure_date": DECIDED - pd.Timedelta(weeks=week)}
            | {"flight_no": "OB1", "days_out": 22 - len(chances)}
            | {"bookings": bookings, "group_bookings": groups}
            for week, (bookings, groups) in enumerate([(90, 6), (70, 0), (60, 0), (150, 70)])
        ]
        tables.write(con, "marts.load_factor_curves", curves)
        scope = Scope(LoadFactorSettings(**settings or {}), False, None)
        decisions.write(con, scope, today)
        return actions.ranked(con, "marts.")


@pytest.mark.parametrize(
    ("chances", "said", "action"),
    [
        ((0.9,), (), None),
        ((0.1, 0.9), (), "close"),
        ((0.9, 0.1), (), "reopen"),
        ((0.9, 0.1, 0.9), (), None),
        ((0.1, 0.9), ("close",), None),
        ((0.1, 0.9), ("close", "keep-open"), "close"),
        ((0.1, 0.9), ("close", "fare-change"), None),
        ((0.9, 0.1), ("keep-open",), None),
        ((0.1, 0.1), ("close",), "reopen"),
        ((0.1, 0.9, None), (), None),
    ],
)
def test_an_action_is_a_forecast_against_the_standing_decision(chances, said, action):
    withdrawal = {"probability": None} if chances[-1] is None else {}
    rows = todo(*(chance or 0 for chance in chances), said=said, **withdrawal)
    assert [row["action"] for row in rows] == [action] * bool(action)


def test_a_flight_near_the_threshold_does_not_flap():
    wavering = [0.31, 0.36, 0.30, 0.38, 0.45, 0.40, 0.44, 0.35, 0.30, 0.36]
    listed = [bool(todo(*wavering[: n + 1])) for n in range(len(wavering))]
    assert listed == [False] * 4 + [True] * 4 + [False] * 2


def test_a_routes_cost_ratio_stands_over_its_markets():
    market = {"market_cost_ratios": {"Domestic": 9}}
    assert not todo(0.05, 0.2)
    assert todo(0.05, 0.2, settings=market)[0]["threshold"] == pytest.approx(0.1)
    assert not todo(0.05, 0.2, settings=market | {"route_cost_ratios": {"ist/esb": 1}})


def test_the_reason_compares_with_earlier_weeks_and_leaves_groups_aside():
    (row,) = todo(0.1, 0.9)
    assert row["reason"] == "14 seats ahead of its usual pace; groups hold 6 seats; 90 seats left."


def test_a_flown_leg_has_no_action():
    assert not todo(0.1, 0.9, today=date(2024, 5, 28))


def test_with_fares_the_export_says_what_stands_and_money_decides():
    sale = {"close_class": "K", "is_open": True, "close_threshold": 0.5, "close_gain": 700}
    below = {"reopen_class": "Q", "reopen_threshold": 0.3, "reopen_gain": 90}
    names = "action", "fare_class", "revenue_gain", "decided_by"
    for chances, expected in (
        ((0.8, 0.9), ("close", "K", 700, "export")),
        ((0.01, 0.05), ("reopen", "Q", 90, "export")),
    ):
        odds = dict(zip(("close_probability", "reopen_probability"), chances, strict=True))
        (row,) = todo(0.9, 0.9, **sale, **below, **odds)
        assert tuple(row[name] for name in names) == expected


def test_reopening_names_every_class_that_the_score_closed():
    sale = {"close_class": "Q", "close_threshold": 0.5}
    scored = sale | {"close_probability": 0.9, "close_through_class": "M"}
    (row,) = todo(0.9, 0.1, scored=scored, close_probability=0.1, **sale)
    assert (row["action"], row["fare_class"], row["through_class"]) == ("reopen", "Q", "M")


def test_without_fares_a_leg_with_no_seat_left_comes_last():
    sure = {"cost_ratio": 2.0, "capacity": 180, "is_firm_close": True}
    legs = [
        sure | {"leg_id": 1, "bookings": 180, "probability": 1.0},
        sure | {"leg_id": 2, "bookings": 150, "probability": 0.6},
        sure | {"leg_id": 3, "bookings": 160, "probability": 0.9},
    ]
    with connect() as con:
        tables.write(con, "marts.load_factor_decisions", legs)
        tables.write(con, "marts.load_factor_overrides", [])
        assert [row["leg_id"] for row in actions.ranked(con, "marts.")] == [3, 2, 1]


def test_a_search_puts_the_exact_flight_or_airport_before_those_worth_more():
    legs = [("OB110", "IST-ADB"), ("OB11", "IST-ESB"), ("OB2", "SAW-ESB"), ("OB3", "ESB-IST")]
    rows = [
        {"flight_no": number, "route": route, "market": None, "departure_date": DECIDED}
        for number, route in legs
    ]
    for search, numbers in (
        ("ob11", ["OB11", "OB110"]),
        ("ist", ["OB110", "OB11", "OB3", "OB2"]),
        ("istanbul ankara", ["OB11", "OB2", "OB3"]),
    ):
        assert [row["flight_no"] for row in actions.chosen(rows, search)] == numbers
