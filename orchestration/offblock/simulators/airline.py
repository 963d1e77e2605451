"""A seeded airline whose bookings stand in for real ones. Every result from it is simulated.

Each random quantity has a stream of its own, drawn in order of date. So for one seed and start,
a later end only adds days.
"""

import sqlite3
import zlib
from contextlib import closing
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import holidays
import numpy as np
import pandas as pd
from scipy.signal import lfilter

from offblock.base import store
from offblock.base.home import Home
from offblock.ingest import files
from offblock_ml.examples import Floats

SNAPSHOT_DAYS = (90, 60, 45, 30, 21, 14, 10, 7, 5, 3, 2, 1, 0)
STEP_ROUTES, STEP_DATE, STEP = ("IST-ADB", "IST-AYT", "IST-FRA"), date(2024, 3, 1), 1.25
# Destination, market, seats of each daily flight, demand per seat, share of leisure travel.
ROUTES = (
    ("ESB", "domestic", (160, 180, 160), 0.85, 0.1),
    ("ADB", "domestic", (180, 160, 180), 0.88, 0.5),
    ("AYT", "domestic", (180, 180), 0.86, 1.0),
    ("TZX", "domestic", (160,), 0.82, 0.7),
    ("FRA", "intl-short", (180, 180), 0.87, 0.3),
    ("LHR", "intl-short", (180, 180), 0.90, 0.4),
    ("CDG", "intl-short", (180, 160), 0.84, 0.5),
    ("AMS", "intl-short", (160,), 0.83, 0.5),
    ("DXB", "intl-short", (180,), 0.85, 0.2),
    ("JFK", "intl-long", (280,), 0.88, 0.6),
    ("SIN", "intl-long", (280,), 0.82, 0.5),
)
# Mean days from booking to departure, and the usual fare.
MARKETS = {"domestic": (22.0, 70.0), "intl-short": (33.0, 170.0), "intl-long": (55.0, 620.0)}
BUSINESS_WEEK = np.array([0.07, -0.02, -0.03, 0.04, 0.08, -0.13, -0.01])
LEISURE_WEEK = np.array([-0.03, -0.09, -0.07, 0.0, 0.09, 0.03, 0.07])
OUTCOMES = (
    "passengers",
    "load_factor",
    "bookings_final",
    "cancellations",
    "fare_level",
    "avg_fare",
    "revenue",
    "competitor_price",
)
OVERBOOKING, SHOW_RATE, DAILY_CANCEL_RATE = 1.03, 0.98, 0.0015


@dataclass(frozen=True)
class Airline:
    flight_day: pd.DataFrame
    booking_curve: pd.DataFrame
    true_demand: pd.DataFrame
    """Requests for seats, refused ones included. No reader takes this table in."""

    def exported_on(self, day: date) -> "Airline":
        """What an export at the start of `day` would hold: no later snapshot and no outcome."""
        flights, curve, today = self.flight_day.copy(), self.booking_curve, pd.Timestamp(day)
        flights.loc[flights.date >= today, ["cancelled", *OUTCOMES]] = None
        taken = curve.date - pd.to_timedelta(curve.days_to_departure, unit="D")
        truth = self.true_demand
        return Airline(flights, curve[taken <= today], truth[truth.date < today])

    def flight_day_raw(self, seed: int = 42) -> pd.DataFrame:
        """`flight_day` with six kinds of fault, each in a hundredth of the flown rows."""
        rows = self.flight_day.copy()
        flown = np.random.default_rng(seed).permutation(rows.index[rows.passengers.notna()])
        doubled, route, seats, blank, negative, percent = np.array_split(
            flown[: len(flown) // 100 * 6], 6
        )
        rows.loc[route, "route"] = rows.route[route].str.lower().str.replace("-", " / ")
        rows.loc[seats, "capacity"] = None
        rows.loc[blank, "passengers"] = None
        rows.loc[negative, "passengers"] *= -1
        rows.loc[percent, "load_factor"] *= 100
        return pd.concat([rows, rows.loc[doubled]]).sort_index()

    def save(self, path: Path, *, is_dirty: bool = False) -> None:
        """Write a SQLite file. A dirty one has `flight_day_raw` in place of `flight_day`."""
        tables = {"booking_curve": self.booking_curve, "true_demand": self.true_demand} | (
            {"flight_day_raw": self.flight_day_raw()}
            if is_dirty
            else {"flight_day": self.flight_day}
        )
        with store.atomically(path) as scratch, closing(sqlite3.connect(scratch)) as con:
            for name, rows in tables.items():
                days = rows.date.to_numpy("datetime64[D]").astype(str)
                rows.assign(date=days, is_simulated=1).to_sql(name, con, index=False)

    def load_into(self, home: Home, *, is_dirty: bool = False) -> files.Receipt:
        with TemporaryDirectory() as folder:
            path = Path(folder) / "simulated-bookings.sqlite"
            self.save(path, is_dirty=is_dirty)
            return files.load(home, "bookings", path, is_simulated=True)


def simulate(
    seed: int = 42,
    start: date = date(2022, 1, 1),
    end: date = date(2024, 12, 31),
    shift: float = 0.0,
    shift_from: date | None = None,
) -> Airline:
    """Departures from `start` to `end`. From `shift_from`, demand is times 1 + `shift`."""
    world = _World(seed, start, end)
    calendar = world.calendar()
    demand = world.demand(calendar) * np.where(world.since(shift_from or start), 1 + shift, 1)
    curve, requests, cancellations = world.sell(demand)
    outcome = world.fly(curve[-1], requests, cancellations)
    keys = {
        "date": world.days.repeat(len(world.flights)),
        "flight_no": np.tile(world.flights.flight_no, len(world.days)),
    }
    fleet = {name: world.flights[name].to_numpy() for name in ("route", "market", "capacity")}
    cells = {n: np.broadcast_to(v, demand.shape).ravel() for n, v in (fleet | calendar).items()}
    flights = pd.DataFrame(keys | cells | {name: v.ravel() for name, v in outcome.items()})
    flights["fare_level"] = pd.cut(
        flights.avg_fare / np.tile(world.flights.fare, len(world.days)),
        [0, 0.95, 1.05, np.inf],
        labels=["low", "mid", "high"],
    ).astype("str")
    flights.loc[flights.cancelled == 1, [*OUTCOMES]] = None
    snapshots = pd.DataFrame(keys).loc[flights.index.repeat(len(SNAPSHOT_DAYS))]
    return Airline(
        flights,
        snapshots.reset_index(drop=True).assign(
            days_to_departure=np.tile(SNAPSHOT_DAYS, len(flights)),
            cumulative_bookings=np.stack(curve, axis=-1).ravel(),
        ),
        pd.DataFrame(keys | {"true_demand": requests.ravel()}),
    )


class _World:
    """Its arrays have a row for each day and a column for each flight."""

    def __init__(self, seed: int, start: date, end: date) -> None:
        self.seed, self.days = seed, pd.date_range(start, end)
        self.flights = pd.DataFrame(
            [
                (f"OB{110 + 10 * n + turn}", f"IST-{to}", market, seats, *rest, *MARKETS[market])
                for n, (to, market, fleet, *rest) in enumerate(ROUTES)
                for turn, seats in enumerate(fleet)
            ],
            columns="flight_no route market capacity appeal leisure lead fare".split(),  # noqa: SIM905
        )
        self.seats = self.flights.capacity.to_numpy()

    def stream(self, name: str) -> np.random.Generator:
        return np.random.default_rng([self.seed, zlib.crc32(name.encode())])

    def since(self, day: date) -> Any:
        return (self.days >= pd.Timestamp(day))[:, None]

    def drift(self, name: str, by: str, spread: float, memory_days: float, lead: int = 0) -> Floats:
        """Mean-reverting noise shared by the flights of a group, from `lead` days before start."""
        group = pd.factorize(self.flights[by])[0]
        kept = np.exp(-1 / memory_days)
        shocks = self.stream(name).normal(size=(len(self.days) + lead, group.max() + 1))
        shocks[1:] *= np.sqrt(1 - kept**2)
        return np.asarray(spread * lfilter([1], [1, -kept], shocks, axis=0)[:, group])

    def calendar(self) -> dict[str, Any]:
        known = holidays.country_holidays("TR", years=set(self.days.year))
        route = pd.factorize(self.flights.route)[0]
        summer = np.cos(2 * np.pi * (self.days.day_of_year.to_numpy()[:, None] - 205) / 365.25)
        has_stepped = self.since(STEP_DATE) & self.flights.route.isin(STEP_ROUTES).to_numpy()
        events = self.stream("events").random((len(self.days), len(ROUTES)))[:, route] < 0.016
        return {
            "weekday": self.days.day_of_week.to_numpy()[:, None],
            "holiday": np.array([[int(day in known)] for day in self.days.date]),
            "event": events.astype(int),
            "seasonality": (1 + (0.04 + 0.12 * self.flights.leisure.to_numpy()) * summer).round(3),
            "competitor_capacity": (400 + 40 * route) * np.where(has_stepped, STEP, 1),
        }

    def demand(self, calendar: dict[str, Any]) -> Floats:
        leisure, weekday = self.flights.leisure.to_numpy(), calendar["weekday"]
        rivals = calendar["competitor_capacity"] / (400 + 40 * pd.factorize(self.flights.route)[0])
        effects = (
            leisure * LEISURE_WEEK[weekday]
            + (1 - leisure) * BUSINESS_WEEK[weekday]
            + calendar["holiday"] * (0.3 * leisure - 0.02)
            + calendar["event"] * 0.22
            - 0.35 * np.log(rivals)
            + self.drift("economy", "market", 0.04, 240)
            + self.drift("route demand", "route", 0.06, 30)
            + self.drift("day", "route", 0.04, 1)
            + self.drift("flight", "flight_no", 0.06, 0.3)
        )
        usual = self.seats * self.flights.appeal.to_numpy() * calendar["seasonality"]
        return np.asarray(usual * np.exp(effects))

    def sell(self, demand: Floats) -> tuple[list[Any], Any, Any]:
        """Bookings on hand at each snapshot, all requests, and all cancelled bookings."""
        pace = self.drift("pace", "market", 0.10, 150) + self.drift("route pace", "route", 0.06, 45)
        lead = self.flights.lead.to_numpy() * np.exp(pace)
        horizon = SNAPSHOT_DAYS[0]
        mood = self.drift("selling days", "market", 0.05, 14, lead=horizon)
        held, requests, cancellations = np.zeros((3, *demand.shape), dtype=int)
        curve, sold_share, previous = [], 0.0, horizon
        for days in SNAPSHOT_DAYS:
            share = np.exp(-days / lead)
            rate = demand * (share - sold_share) * np.exp(mood[horizon - days :][: len(demand)])
            rate *= self.stream(f"groups {days}").gamma(60, 1 / 60, demand.shape)
            asked = self.stream(f"requests {days}").poisson(rate)
            chance = DAILY_CANCEL_RATE * (previous - days)
            gone = self.stream(f"cancellations {days}").binomial(held, chance)
            held = np.minimum(held - gone + asked, (self.seats * OVERBOOKING).astype(int))
            requests, cancellations = requests + asked, cancellations + gone
            curve.append(held)
            sold_share, previous = share, days
        return curve, requests, cancellations

    def fly(self, booked: Any, requests: Any, cancellations: Any) -> dict[str, Any]:
        passengers = np.minimum(self.stream("shows").binomial(booked, SHOW_RATE), self.seats)
        usual = self.flights.fare.to_numpy()
        noise = np.exp(self.drift("fares", "flight_no", 0.05, 1))
        fare = (usual * (requests / self.seats / 0.85) ** 0.6 * noise).round(2)
        return {
            "cancelled": (self.stream("grounded").random(booked.shape) < 0.003).astype(float),
            "passengers": passengers,
            "load_factor": (passengers / self.seats).round(4),
            "bookings_final": booked,
            "cancellations": cancellations,
            "avg_fare": fare,
            "revenue": (fare * passengers).round(2),
            "competitor_price": (fare * np.exp(self.drift("rival", "route", 0.08, 5))).round(2),
        }


def recent(today: date, history_days: int, seed: int = 42) -> Airline:
    """Today's export of an airline with that much history, on sale for its whole booking window."""
    first, last = today - timedelta(history_days), today + timedelta(SNAPSHOT_DAYS[0])
    return simulate(seed, first, last).exported_on(today)
