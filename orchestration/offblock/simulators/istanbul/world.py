"""Flies the timetable with real aircraft, so that one flight's delay becomes the next one's."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from itertools import count
from random import Random
from string import ascii_uppercase
from zoneinfo import ZoneInfo

import pandas as pd

from offblock.simulators.istanbul import timetable, weather
from offblock.simulators.istanbul.timetable import HOME_CARRIER, Rotation

ZONE = ZoneInfo("Europe/Istanbul")
MINUTE = timedelta(minutes=1)
WARM_UP_DAYS = 2
SHORTEST_TURN = 45 * MINUTE
ADSB_COVERAGE = 0.63
FAR_AIRPORT_KNOWN = 0.62
CANCELLED_SHARE = 0.006
SWAPPED_SHARE = 0.5
# Of an hour's late departures, about this share has a cause of its own, not a late aircraft.
OWN_CAUSE_SHARE = 0.75
UNLISTED_A_DAY = 25


@dataclass(frozen=True)
class Shift:
    """A planted change, for testing monitors: from `first_day` on, a further `share` of
    departures is held for `minutes`."""

    first_day: date
    share: float
    minutes: int = 30


@dataclass(frozen=True)
class Flight:
    """The truth about one arrival or departure."""

    direction: str
    carrier: str
    flight_number: int
    other_airport: str
    scheduled_at: datetime
    block_minutes: int
    actual_at: datetime | None
    """At the gate. None if cancelled."""
    runway_at: datetime | None
    aircraft: int
    callsign: str
    gate: str
    is_seen: bool
    """On ADS-B."""
    is_far_airport_seen: bool
    is_swapped: bool = False
    is_listed: bool = True
    """Cargo and positioning flights are on ADS-B, and in no schedule."""

    @property
    def aircraft_id(self) -> str:
        return f"{0x4B8000 + self.aircraft:06x}"

    @property
    def tail_number(self) -> str:
        letters = (ascii_uppercase[self.aircraft // 26**place % 26] for place in (2, 1, 0))
        return f"ZZ-{''.join(letters)}"

    @property
    def delay_minutes(self) -> int | None:
        return (self.actual_at - self.scheduled_at) // MINUTE if self.actual_at else None


@dataclass(frozen=True)
class World:
    flights: list[Flight]
    """In order of scheduled time."""
    reports: list[weather.Report]

    @cached_property
    def listed(self) -> list[Flight]:
        return [flight for flight in self.flights if flight.is_listed]

    def movements(self, as_of: datetime | None = None) -> pd.DataFrame:
        """In the layout of a movements file. What happens after `as_of` is left blank."""
        rows = (
            {
                "airport": "IST",
                "direction": f.direction,
                "carrier": f.carrier,
                "flight_number": f.flight_number,
                "other_airport": f.other_airport,
                "scheduled_at": f.scheduled_at,
            }
            | (
                {"actual_at": f.actual_at, "gate": f.gate, "tail_number": f.tail_number}
                if f.actual_at and (as_of is None or f.actual_at <= as_of)
                else {"actual_at": None, "gate": None, "tail_number": None}
            )
            for f in self.listed
        )
        return pd.DataFrame(rows)

    def metars(self, as_of: datetime | None = None) -> pd.DataFrame:
        """In a layout that `offblock load weather` reads."""
        return pd.DataFrame(
            {"observed_at": r.observed_at, "received_at": r.received_at, "metar": r.text}
            for r in self.reports
            if as_of is None or r.received_at <= as_of
        )


def simulate(first: date, last: date, *, seed: int = 0, shift: Shift | None = None) -> World:
    """The local days from `first` to `last`, inclusive. The same arguments give the same world."""
    days = [first + timedelta(n) for n in range(-WARM_UP_DAYS, (last - first).days + 2)]
    reports = [r for day in days for r in weather.of_day(Random(f"{seed} weather {day}"), day)]
    hub = _Hub({_half_hour(r.observed_at) for r in reports if r.is_severe}, shift)
    rotations = timetable.build(Random(seed))
    flown = []
    for day in days:
        rng = Random(f"{seed} flights {day}")
        for index, rotation in enumerate(rotations):
            flown += hub.fly(rng, rotation, day, visitor=1000 + index)
        flown += _unlisted(rng, day)
    start, end = _midnight(first), _midnight(last + timedelta(1))
    return World(
        sorted((f for f in flown if start <= f.scheduled_at < end), key=lambda f: f.scheduled_at),
        [report for report in reports if start <= report.observed_at < end],
    )


@dataclass
class _Line:
    """A planned chain of flights, and the aircraft that is flying it."""

    aircraft: int
    due_at: datetime
    back_at: datetime


@dataclass
class _Hub:
    severe: set[int]
    shift: Shift | None
    lines: list[_Line] = field(default_factory=list)
    new_aircraft: Iterator[int] = field(default_factory=count)

    def fly(self, rng: Random, rotation: Rotation, day: date, visitor: int) -> list[Flight]:
        leaves = _midnight(day) + rotation.minute_of_day * MINUTE
        is_severe = _half_hour(leaves) in self.severe
        is_cancelled = rng.random() < CANCELLED_SHARE * (8 if is_severe else 1)
        held = self._own_delay(rng, rotation, day, is_severe) * MINUTE
        if rotation.carrier == HOME_CARRIER:
            line, is_swapped = self._line_for(rng, rotation, leaves)
            aircraft, left = line.aircraft, max(leaves + held, line.back_at + SHORTEST_TURN)
            due = leaves + (2 * rotation.block_minutes + rotation.away_minutes) * MINUTE
            carried = max(left - leaves - (rotation.away_minutes - 35) * MINUTE, 0 * MINUTE)
            came = due + carried + self._en_route(rng, due)
            line.due_at, line.back_at = due, line.back_at if is_cancelled else came
        else:
            aircraft, is_swapped, due = visitor, False, leaves - rotation.turn_minutes * MINUTE
            came = due + self._en_route(rng, due)
            left = max(leaves + held, came + SHORTEST_TURN)
        taxi_out, taxi_in = 8 + rng.gammavariate(3.5, 3), 4 + rng.gammavariate(3, 1.5)
        legs = (("departure", leaves, left, taxi_out), ("arrival", due, came, -taxi_in))
        return [
            Flight(
                direction,
                rotation.carrier,
                rotation.number + leg,
                rotation.other_airport,
                scheduled_at,
                rotation.block_minutes,
                None if is_cancelled else actual_at,
                None if is_cancelled else actual_at + timedelta(seconds=round(60 * taxi)),
                aircraft,
                rotation.callsigns[leg],
                f"{'ABDEF'[aircraft % 5]}{rng.randrange(1, 19)}",
                is_seen=not is_cancelled and rng.random() < ADSB_COVERAGE,
                is_far_airport_seen=rng.random() < FAR_AIRPORT_KNOWN,
                is_swapped=is_swapped and direction == "departure",
            )
            for leg, (direction, scheduled_at, actual_at, taxi) in enumerate(legs)
        ]

    def _line_for(self, rng: Random, rotation: Rotation, leaves: datetime) -> tuple[_Line, bool]:
        """The line planned to be back last. If it is far behind, a waiting aircraft may step in."""
        latest = leaves - rotation.turn_minutes * MINUTE
        if not (ready := [line for line in self.lines if line.due_at <= latest]):
            long_ago = leaves - timedelta(1)
            self.lines.append(line := _Line(next(self.new_aircraft), long_ago, long_ago))
            return line, False
        line = max(ready, key=lambda each: each.due_at)
        spare = min(ready, key=lambda each: each.back_at)
        is_behind = line.back_at + SHORTEST_TURN > leaves + 45 * MINUTE
        if is_swapped := is_behind and spare is not line and rng.random() < SWAPPED_SHARE:
            line.aircraft, spare.aircraft = spare.aircraft, line.aircraft
            line.back_at, spare.back_at = spare.back_at, line.back_at
        return line, is_swapped

    def _own_delay(self, rng: Random, rotation: Rotation, day: date, is_severe: bool) -> int:
        chance = OWN_CAUSE_SHARE * rotation.late_share * rotation.proneness + 0.35 * is_severe
        minutes = min(round(rng.gauss(0, 5)), 14)
        if rng.random() < chance:
            minutes = 15 + round(min(rng.lognormvariate(2.65, 1), 400))
        # Drawn either way, so that a shift changes nothing before its day.
        is_held = rng.random() < (self.shift.share if self.shift else 0)
        if self.shift and is_held and day >= self.shift.first_day:
            minutes = max(minutes, 0) + self.shift.minutes
        return minutes

    def _en_route(self, rng: Random, due: datetime) -> timedelta:
        is_troubled = rng.random() < (0.5 if _half_hour(due) in self.severe else 0.12)
        breach = min(rng.lognormvariate(3.55, 0.7), 400) if is_troubled else 0
        return round(rng.gauss(-5, 9) + breach) * MINUTE


def _unlisted(rng: Random, day: date) -> Iterator[Flight]:
    for index in range(UNLISTED_A_DAY):
        at = _midnight(day) + rng.randrange(1440) * MINUTE
        far = rng.choice(timetable.ABROAD.split())
        yield Flight(
            "departure", HOME_CARRIER, 6000 + index, far, at, 180, at, at + 18 * MINUTE,
            3000 + index, f"THY{6000 + index}", "", is_seen=rng.random() < ADSB_COVERAGE,
            is_far_airport_seen=rng.random() < FAR_AIRPORT_KNOWN, is_listed=False,
        )  # fmt: skip


def _midnight(day: date) -> datetime:
    return datetime.combine(day, time(), ZONE).astimezone(UTC)


def _half_hour(instant: datetime) -> int:
    return int(instant.timestamp() - 20 * 60) // 1800
