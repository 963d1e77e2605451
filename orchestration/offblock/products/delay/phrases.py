"""The words for each topic of a forecast. A phrase is None unless the facts bear it out."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd

from offblock.pages.formats import count
from offblock_expectations.declarations import Column

Row = Mapping[str, Any]
Phrase = Callable[[Row], str | None]

# These topics are about the present, which is no reason for a flight that is further off than this.
PRESENT, PRESENT_MINUTES = ("airport", "carrier", "far_end", "weather"), 360
COLUMNS = (
    *("horizon_minutes", "airport", "carrier", "destination", "estimated_delay_minutes"),
    *("flight_excess_minutes", "route_excess_minutes", "station_excess_minutes"),
    *("carrier_excess_minutes", "hour_excess_minutes", "weekday_excess_minutes"),
    *("airport_late_share", "airport_recent_late_share", "airport_departures_nearby"),
    *("airport_departure_2h_minutes", "airport_departures_overdue"),
    *("carrier_departure_3h_minutes", "station_departures_overdue"),
    *("far_end_toward_2h_minutes", "far_end_departure_2h_minutes"),
    *("is_severe_weather", "visibility_m", "ceiling_ft", "wind_kt", "temperature_c"),
)


def overdue(minutes: float) -> str:
    return f"it is not known to have left, {count(round(minutes), 'minute')} after its time"


def of_own_feature(column: Column, row: Row) -> str | None:
    """For a user's feature, which is a topic by itself."""
    words = column.reason or f"{column.name.replace('_', ' ')} is {{value:.3g}}"
    return None if pd.isna(value := row[column.name]) else words.format(value=value)


def _if(holds: bool, words: str) -> str | None:
    return words if holds else None


def _named(inbound: Row) -> str:
    sureness = (
        "" if inbound["is_assigned"] else "likely " if inbound["chance"] >= 0.4 else "possible "
    )
    return f"{sureness}inbound {inbound['inbound_flight']}"


def _late_inbound(row: Row) -> str | None:
    if not (inbound := row["inbound"]):
        return None
    who = _named(inbound)
    if inbound["state"] == "lost":
        return f"{who} is cancelled or diverted"
    if words := lateness(inbound):
        return f"{who} {words}"
    if (behind := inbound["second_delay_minutes"] or 0) >= 20:
        return f"the aircraft for {who} is probably {behind:.0f} minutes behind"
    if inbound["ground_minutes"] <= 75:
        return f"only {inbound['ground_minutes']} minutes scheduled after {who}"
    is_often_late = (inbound["usual_departure_minutes"] or 0) >= 10 and not inbound["has_landed"]
    return _if(is_often_late, f"{who} is often late")


def lateness(inbound: Row) -> str | None:
    """The largest delay that is a fact. Until it lands, `expected_delay_minutes` is a guess."""
    facts = {"arrived {} minutes late": inbound["arrival_delay_minutes"]}
    if not inbound["has_landed"]:
        facts = {
            "is expected {} minutes late": inbound["estimated_arrival_delay_minutes"],
            "is overdue, and at least {} minutes late": inbound["due_minutes_ago"],
            "left {} minutes late": inbound["set_off_delay_minutes"],
        }
    if inbound["state"] == "overdue":
        facts["is not known to have left, {} minutes after its time"] = inbound[
            "due_off_minutes_ago"
        ]
    words = max(facts, key=lambda each: facts[each] or 0)
    return _if((facts[words] or 0) >= 10, words.format(facts[words]))


def _timely_inbound(row: Row) -> str | None:
    if not (inbound := row["inbound"]) or inbound["state"] == "lost":
        return None
    who, delay = _named(inbound), inbound["expected_delay_minutes"] or 0
    if inbound["ground_minutes"] - delay >= 60:
        return (
            f"{who} {'is in, with' if inbound['has_landed'] else 'should leave it'} time to spare"
        )
    if inbound["state"] in ("landed", "airborne") and delay <= 0:
        return f"{who} {'arrived' if inbound['has_landed'] else 'is on its way'} on time"
    return None


def _running_late(who: str, minutes: float, overdue_flights: float) -> str | None:
    if minutes >= 8:
        return f"{who} are leaving {minutes:.0f} minutes late on average"
    return _if(overdue_flights >= 3, f"{overdue_flights:.0f} {who} are overdue")


def _record(sign: int, row: Row) -> str | None:
    """`sign` is 1 for a poor record, and -1 for a good one."""
    carrier, kind = row["carrier"], "poor" if sign > 0 else "good"
    if (extra := sign * row["flight_excess_minutes"]) >= 2:
        way = "later" if sign > 0 else "sooner"
        return f"this flight has been leaving {extra:.0f} minutes {way} than most"
    if sign * row["route_excess_minutes"] >= 1:
        return f"{carrier} to {row['destination']} has a {kind} recent record"
    best = max(sign * row[f"{group}_excess_minutes"] for group in ("station", "carrier"))
    return _if(best >= 0.5, f"{carrier} has a {kind} recent record")


def _hour(sign: int, row: Row) -> str | None:
    if sign * row["hour_excess_minutes"] >= 1:
        return "delays build up at this hour" if sign > 0 else "a punctual time of day"
    kind = "bad" if sign > 0 else "good"
    return _if(sign * row["weekday_excess_minutes"] >= 2, f"a {kind} day of the week at this hour")


def _lately(sign: int, row: Row) -> str | None:
    share, usual = row["airport_recent_late_share"], row["airport_late_share"]
    is_so = sign * (share - usual) >= 0.03 or (share >= 0.25 if sign > 0 else share <= 0.12)
    only = "only " * (sign < 0)
    return _if(is_so, f"{only}{share:.0%} of flights from {row['airport']} have left late lately")


def _weather(row: Row) -> str | None:
    signs = {
        "storms, snow or ice are reported": row["is_severe_weather"] == 1,
        f"visibility is {row['visibility_m']:,.0f} m": row["visibility_m"] < 3000,
        f"the cloud base is {row['ceiling_ft']:,.0f} ft": row["ceiling_ft"] < 800,
        f"the wind is {row['wind_kt']:.0f} knots": row["wind_kt"] >= 20,
        "it is freezing": row["temperature_c"] <= 0,
    }
    return next((words for words, holds in signs.items() if holds), None)


RAISING: dict[str, Phrase] = {
    "inbound": _late_inbound,
    "estimate": lambda row: _if(
        row["estimated_delay_minutes"] > 0,
        f"the airport's board shows it {row['estimated_delay_minutes']:.0f} minutes late",
    ),
    "congestion": lambda row: _if(
        row["airport_departures_nearby"] >= 15,
        f"{row['airport_departures_nearby']:.0f} departures are scheduled around the same time",
    ),
    "record": lambda row: _record(1, row),
    "hour": lambda row: _hour(1, row),
    "lately": lambda row: _lately(1, row),
    "airport": lambda row: _running_late(
        f"flights from {row['airport']}",
        row["airport_departure_2h_minutes"],
        row["airport_departures_overdue"],
    ),
    "carrier": lambda row: _running_late(
        f"{row['carrier']} flights",
        row["carrier_departure_3h_minutes"],
        row["station_departures_overdue"],
    ),
    "far_end": lambda row: _if(
        max(row["far_end_toward_2h_minutes"], row["far_end_departure_2h_minutes"]) >= 8,
        f"flights to or from {row['destination']} are running late",
    ),
    "weather": _weather,
}
LOWERING: dict[str, Phrase] = {
    "inbound": _timely_inbound,
    "estimate": lambda row: _if(
        row["estimated_delay_minutes"] <= 0, "the airport's board shows it on time"
    ),
    "record": lambda row: _record(-1, row),
    "hour": lambda row: _hour(-1, row),
    "lately": lambda row: _lately(-1, row),
    # A mean of exactly zero is that of no flights at all.
    "airport": lambda row: _if(
        row["airport_departure_2h_minutes"] < 0,
        f"flights from {row['airport']} are leaving on time",
    ),
    "carrier": lambda row: _if(
        row["carrier_departure_3h_minutes"] < 0, f"{row['carrier']} flights are leaving on time"
    ),
}
