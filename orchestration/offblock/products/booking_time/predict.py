"""The chance that a flight still to be booked arrives late, from the published scorecard."""

from dataclasses import dataclass
from datetime import date, time
from typing import Any

from offblock.base.errors import OffblockError
from offblock.warehouse.connection import Connection, records, scalar
from offblock_ml.booking_time import scorecard
from offblock_ml.booking_time.scorecard import JOINER, Weight

# A flight on record this close in time stands in for the one asked about.
SAME_SERVICE_MINUTES = 90
SEEN_TERMS = ("carrier", "origin", "destination")

Row = dict[str, Any]


@dataclass(frozen=True)
class Option:
    carrier: str
    departure: time
    flight_number: str | None
    probability: float


@dataclass(frozen=True)
class Prediction:
    flight: Option
    better: list[Option]
    """Flights on the route that weekday with a lower chance, the lowest first."""
    rivals: int
    """How many other flights the route has on that weekday."""
    is_route_known: bool
    notes: list[str]
    """What the model has not seen, and anything else that limits the answer."""
    version: str
    last_training_date: date

    @property
    def comparison(self) -> str:
        timetable = f"the timetable of the week to {self.last_training_date}"
        if not self.rivals:
            return f"There is no other flight on the route that weekday in {timetable}."
        if self.better:
            return f"Choices come from {timetable}."
        return f"Nothing on that weekday beats it in {timetable}."


def predict(
    con: Connection, carrier: str, origin: str, destination: str, day: date, departure: time
) -> Prediction:
    """`con` is from `open_published`. The date and time are local to the origin."""
    carrier, origin, destination = (code.strip().upper() for code in (carrier, origin, destination))
    if origin == destination:
        raise OffblockError(f"The origin and the destination are both {origin}.")
    model = records(con, "from booking_time_weights where term = ?", scorecard.INTERCEPT)
    if not model:
        raise OffblockError(
            "No booking-time model is published. Load BTS flights with `offblock load flights`, "
            "then `offblock run` trains one."
        )
    services = records(
        con,
        """select * exclude (cutoff_at) from booking_time_services
        where origin = ? and destination = ?
        order by local_hour, local_minute, carrier, flight_id""",
        origin,
        destination,
    )
    calendar = {"month": day.month, "day_of_month": day.day, "weekday": day.isoweekday()}
    calendar |= next(
        iter(records(con, "from booking_time_holidays where flight_date = ?", day)), {}
    )
    like = _nearest([each for each in services if each["carrier"] == carrier], day, departure)
    asked = {**like, **calendar, "carrier": carrier, "origin": origin, "destination": destination}
    asked |= {"local_hour": departure.hour, "local_minute": departure.minute}
    asked |= {"day_part": departure.hour // 4}
    others = [s | calendar for s in services if s["weekday"] == day.isoweekday() and s is not like]
    weights = _weights(con, [asked, *others])
    flight, *options = (_option(weights, row) for row in [asked, *others])
    better = [option for option in options if option.probability < flight.probability]
    better.sort(key=lambda option: option.probability)
    notes = _notes(con, asked, bool(like), day, model[0]["last_date"])
    flown = "select count(*) from fastest_airlines where origin = ? and destination = ?"
    if not (is_known := bool(services or scalar(con, flown, origin, destination))):
        notes.insert(0, f"No flight from {origin} to {destination} is on record.")
    version, trained_to = model[0]["version"], model[0]["last_date"]
    return Prediction(flight, better, len(options), is_known, notes, version, trained_to)


def _nearest(services: list[Row], day: date, departure: time) -> Row:
    """The closest in time, on the same weekday if there is one. Empty if none is close."""

    def gap(service: Row) -> int:
        hours, minutes = service["local_hour"], service["local_minute"]
        return int(abs((hours - departure.hour) * 60 + minutes - departure.minute))

    close = [service for service in services if gap(service) <= SAME_SERVICE_MINUTES]
    return min(close, key=lambda s: (s["weekday"] != day.isoweekday(), gap(s)), default={})


def _weights(con: Connection, rows: list[Row]) -> list[Weight]:
    """Those that may apply to the rows."""
    terms = con.execute("select distinct term from booking_time_weights").fetchall()
    levels = {scorecard.level_in(row, term) for (term,) in terms for row in rows}
    query = """select term, level, weight, centre from booking_time_weights
        where level is null or level in (select unnest(string_split(?, chr(0)))) order by all"""
    return [Weight(*row) for row in con.execute(query, ["\0".join(levels)]).fetchall()]


def _option(weights: list[Weight], row: Row) -> Option:
    departure = time(row["local_hour"], row["local_minute"])
    return Option(
        row["carrier"], departure, row.get("flight_number"), scorecard.chance(weights, row)
    )


def _notes(
    con: Connection, asked: Row, has_service: bool, day: date, trained_to: date
) -> list[str]:
    def is_unseen(term: str) -> bool:
        query = "select not bool_or(level = ?) from booking_time_weights where term = ?"
        return bool(scalar(con, query, scorecard.level_in(asked, term), term))

    notes = [
        f"The {term} {asked[term]} is unseen in training, so it counts as an average one."
        for term in SEEN_TERMS
        if is_unseen(term)
    ]
    route = f"{asked['origin']} to {asked['destination']}"
    if not notes and is_unseen(JOINER.join(SEEN_TERMS)):
        notes.append(
            f"{asked['carrier']} from {route} is unseen in training, so the answer rests on the "
            "carrier and each airport apart."
        )
    elif not notes and not has_service:
        notes.append(
            f"The last week on record has no {asked['carrier']} flight from {route} near that "
            "time, so its padding and congestion count as average."
        )
    if is_unseen("month"):
        notes.append(f"{day:%B} is unseen in training, so it counts as an average month.")
    if day <= trained_to:
        notes.append(
            f"The model has learned from flights up to {trained_to}, so this is no forecast. "
            "`offblock backtest booking-time` scores past dates without learning from them."
        )
    return notes
