import numpy as np
import pandas as pd
import pytest

from offblock_ml.load_factor.littlewood import price, still_to_book

FARES = {"Q": 100, "M": 200, "Y": 400}


def priced(to_come, seats_left=30, fares=FARES, closed="", **others):
    """One leg whose classes share the demand equally, and sell a third of it by the next look."""
    classes = pd.DataFrame({"fare_class": list(fares), "fare": list(fares.values())}).assign(
        leg=0, cabin="Y", bookings=10, group_bookings=0, capacity=np.nan,
        is_open=[name not in closed for name in fares],
        usual_sales=9.0, usual_demand=9.0, usual_next_demand=3.0, booking_limit_ratio=1.0,
    )  # fmt: skip
    legs = pd.DataFrame({"bookings": [100], "capacity": [100 + seats_left]}, index=["leg"])
    return price(legs, np.array([to_come], dtype=float), classes.assign(**others))


def test_the_gain_is_the_seats_refused_times_their_worth_less_their_fare():
    # Q would sell 20 of 180, and each displaces a customer who pays 300 on average.
    sure = priced([180]).loc["leg"]
    assert (sure.close_class, sure.close_probability) == ("Q", 1)
    assert (sure.close_threshold, sure.close_gain) == pytest.approx((1 / 3, 20 * (300 - 100)))
    empty = priced([9]).loc["leg"]
    assert (empty.close_probability, empty.close_gain) == (0, -100)


def test_the_whole_distribution_counts_and_not_its_mean():
    risky = priced([0, 0, 0, 90], seats_left=30).loc["leg"]
    assert risky.close_gain > 0 > priced([22.5], seats_left=30).loc["leg"].close_gain


def test_the_threshold_comes_from_the_fares():
    flat = priced([45], fares={"Q": 100, "M": 105, "Y": 115}).loc["leg"]
    assert flat.close_threshold == pytest.approx(100 / 110)
    assert flat.close_gain < 0 < priced([45]).loc["leg"].close_gain


def test_further_classes_are_named_while_it_pays_and_the_dearest_never_closes():
    assert priced([180]).loc["leg"].close_through_class == "M"
    assert pd.isna(priced([60]).loc["leg"].close_through_class)
    last = priced([180], seats_left=0, closed="QM").loc["leg"]
    assert (last.close_class, last.close_probability) == ("Y", 0)


def test_a_closed_class_is_passed_over_and_weighed_for_reopening():
    leg = priced([9], closed="QM").loc["leg"]
    assert (leg.close_class, leg.reopen_class, leg.reopen_through_class) == ("Y", "M", "Q")
    assert leg.reopen_gain == 200
    gap = priced([180], closed="M").loc["leg"]
    assert (gap.close_class, gap.close_threshold) == ("Q", pytest.approx(100 / 400))
    assert pd.isna(gap.reopen_class)


def test_another_cabin_has_its_own_seats_and_one_fare_prices_nothing():
    leg = priced([45], seats_left=500, cabin=list("YYC"), capacity=[25, 25, 575]).loc["leg"]
    assert (leg.close_probability, leg.close_threshold) == (1, pytest.approx(0.5))
    assert priced([180], fares={"Q": 100, "M": 100}).empty


@pytest.mark.parametrize("cabin_seats", [np.nan, 60])
def test_a_customer_is_displaced_at_the_booking_limit_and_not_at_the_last_seat(cabin_seats):
    assert priced([45], capacity=cabin_seats).loc["leg"].close_gain > 0
    overbooked = priced([45], capacity=cabin_seats, booking_limit_ratio=1.25).loc["leg"]
    assert (overbooked.close_probability, overbooked.close_gain) == (0, -500)


def test_those_who_will_not_show_up_are_still_to_book():
    legs = pd.DataFrame({"bookings": [80, 80], "capacity": [100, 100]})
    classes = pd.DataFrame({"leg": [1, 1], "show_ratio": 0.9})
    to_come = still_to_book(legs, np.array([[0.63, 0.9]] * 2), classes)
    assert to_come == pytest.approx(np.array([[0, 10], [0, 20]]))
