"""Puts what moved a forecast into plain words."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd

from offblock.warehouse.connection import Connection, records
from offblock.warehouse.features import Features
from offblock_expectations.declarations import Column
from offblock_ml.delay.forecasters import RotationForecaster

LEAST_EFFECT = 0.12
MOST_REASONS = 3
Row = Mapping[str, Any]


def explain(
    con: Connection,
    features: Features,
    estimator: RotationForecaster,
    rows: pd.DataFrame,
    inputs: pd.DataFrame,
    inferred: pd.DataFrame,
) -> list[str]:
    """For each row, the topics that raise its risk most, or else the one that lowers it most.

    The model picks the topics. A topic is named only if the facts behind it bear the words out.
    """
    topics, phrases = defaultdict[str, list[str]](list), dict(WORSE)
    for column in features.columns:
        if column.topic in WORSE and not column.reason:
            topics[str(column.topic)].append(column.name)
        elif column.name in features.added_inputs:
            topics[f"{column.name} alone"] = [column.name]
            phrases[f"{column.name} alone"] = partial(_own_words, column)
    effects = estimator.effects(inputs, inferred, topics)
    ranks = inferred.inbound_riskiest_rank
    query = "from marts.delay_inbounds where cutoff_at in ?"
    listed = records(con, query, [t.to_pydatetime() for t in rows.cutoff_at.unique()])
    inbounds = {(each["flight_id"], each["candidate_rank"]): each for each in listed}
    texts = []
    for row, effect, rank in zip(
        rows.to_dict("records"), effects.to_dict("records"), ranks, strict=True
    ):
        row["inbound"] = inbounds.get((row["flight_id"], rank))
        ranked = sorted(effect, key=effect.get, reverse=True)
        worse = [phrases[topic](row) for topic in ranked if effect[topic] > LEAST_EFFECT]
        better = [_better(topic, row) for topic in ranked[::-1] if effect[topic] < -LEAST_EFFECT]
        found = [*filter(None, worse)][:MOST_REASONS] or [*filter(None, better)][:1]
        texts.append("; ".join(found) or "nothing unusual is known")
    return texts


def _own_words(column: Column, row: Row) -> str | None:
    """For a user's feature, which is a topic by itself."""
    words = column.reason or f"{column.name.replace('_', ' ')} is {{value:.3g}}"
    return None if pd.isna(value := row[column.name]) else words.format(value=value)


def _inbound(row: Row) -> str | None:
    if not (inbound := row["inbound"]):
        return None
    who = f"{'inbound' if inbound['is_assigned'] else 'likely inbound'} {inbound['inbound_flight']}"
    if inbound["state"] == "lost":
        return f"{who} is cancelled or diverted"
    if lateness := _lateness(inbound):
        return f"{who} {lateness}"
    if (inbound["feeder_delay_minutes"] or 0) >= 20 and not inbound["has_landed"]:
        return (
            f"the aircraft for {who} is probably {inbound['feeder_delay_minutes']} minutes behind"
        )
    if inbound["ground_minutes"] <= 75:
        return f"only {inbound['ground_minutes']} minutes scheduled after {who}"
    if (inbound["usual_delay_minutes"] or 0) >= 10 and not inbound["has_landed"]:
        return f"{who} is often late"
    return None


def _lateness(inbound: Row) -> str | None:
    """The largest delay that is a fact. Until it lands, `known_delay_minutes` is only a guess."""
    facts = {"arrived {} minutes late": inbound["known_delay_minutes"]}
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


def _running_late(who: str, minutes: float, overdue: float) -> str | None:
    if minutes >= 8:
        return f"{who} are leaving {minutes:.0f} minutes late on average"
    return f"{overdue:.0f} {who} are overdue" if overdue >= 3 else None


def _record(row: Row) -> str | None:
    if row["flight_excess_minutes"] >= 2:
        extra = row["flight_excess_minutes"]
        return f"this flight has been leaving {extra:.0f} minutes later than most"
    if row["route_excess_minutes"] >= 1:
        return f"{row['carrier']} to {row['destination']} has a poor recent record"
    return (
        f"{row['carrier']} has a poor recent record" if row["carrier_excess_minutes"] > 0 else None
    )


def _weather(row: Row) -> str | None:
    signs = {
        "storms, snow or ice are reported": row["is_severe_weather"] == 1,
        f"visibility is {row['visibility_m']:,.0f} m": row["visibility_m"] < 3000,
        f"the cloud base is {row['ceiling_ft']:,.0f} ft": row["ceiling_ft"] < 800,
        f"the wind is {row['wind_kt']:.0f} knots": row["wind_kt"] >= 20,
        "it is freezing": row["temperature_c"] <= 0,
    }
    return next((words for words, holds in signs.items() if holds), None)


def _if(holds: bool, words: str) -> str | None:
    return words if holds else None


WORSE: dict[str, Callable[[Row], str | None]] = {
    "inbound": _inbound,
    "estimate": lambda row: _if(
        row["estimated_delay_minutes"] > 0,
        f"the airport's board shows it {row['estimated_delay_minutes']:.0f} minutes late",
    ),
    "congestion": lambda row: _if(
        row["airport_departures_nearby"] >= 10,
        f"{row['airport_departures_nearby']:.0f} departures are scheduled around the same time",
    ),
    "record": _record,
    "airport": lambda row: _running_late(
        f"flights from {row['airport']}",
        row["airport_departure_2h_minutes"],
        row["airport_departures_overdue"],
    ),
    "carrier": lambda row: _running_late(
        f"{row['carrier']} flights",
        row["carrier_departure_3h_minutes"],
        row["carrier_departures_overdue"],
    ),
    "far_end": lambda row: _if(
        max(row[f"far_end_{what}_6h_minutes"] for what in ("away", "departure", "arrival")) >= 8,
        f"flights to and from {row['destination']} are running late",
    ),
    "weather": _weather,
    "hour": lambda row: _if(row["hour_excess_minutes"] >= 1, "delays build up at this hour"),
}


def _better(topic: str, row: Row) -> str | None:
    inbound = row["inbound"]
    if topic == "inbound" and not inbound:
        return "no arrival is due shortly before it"
    if topic == "inbound":
        slack = inbound["ground_minutes"] - (inbound["known_delay_minutes"] or 0)
        return _if(slack >= 60, "its aircraft probably has time to spare")
    if topic == "record":
        return _if(row["route_excess_minutes"] < 0, "a good recent record")
    return _if(topic == "hour" and row["hour_excess_minutes"] < 0, "a punctual time of day")
