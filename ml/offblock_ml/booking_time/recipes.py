"""The two recipes that compete. Both are additive, so either can be published as a scorecard."""

from offblock_ml.booking_time.additive import Additive
from offblock_ml.selection import Lineup

PLAIN_COLUMNS = (
    "month",
    "day_of_month",
    "weekday",
    "carrier",
    "origin",
    "destination",
    "local_hour",
)
# A day's flights share its weather, so a term of the calendar has far fewer independent rows
# than it seems to, and is held back harder. The day of the month is nothing but weather.
PENALTIES = {
    "carrier": 20.0,
    "origin": 50.0,
    "destination": 50.0,
    "local_hour": 20.0,
    "origin & destination": 100.0,
    "carrier & origin & destination": 60.0,
    "carrier & origin & destination & local_hour": 40.0,
    "carrier & day_part": 100.0,
    "origin & day_part": 100.0,
    "month": 30.0,
    "weekday": 300.0,
    "weekday & day_part": 300.0,
    "days_from_holiday": 1000.0,
    "holiday & days_from_holiday": 300.0,
}
SLOPES = (
    "padding_minutes",
    "block_over_route_minutes",
    "origin_congestion",
    "destination_congestion",
    "recent_excess_delay_minutes",
)


def logistic() -> Additive:
    """The plain model: dummies for seven schedule columns, as scikit-learn fits them by default."""
    return Additive(dict.fromkeys(PLAIN_COLUMNS, 1.0))


def timetable() -> Additive:
    """A ladder from carrier to service, with padding, congestion, holidays and recent form."""
    return Additive(PENALTIES, SLOPES, half_life_days=120)


def lineup(embargo_days: int) -> Lineup:
    """`timetable` is the one to beat: on a short history the plain model learns only weather."""
    recipes = {"timetable": timetable, "logistic": logistic}
    return Lineup(recipes, "timetable", holdout_days=28, embargo_days=embargo_days)
