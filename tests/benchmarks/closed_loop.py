"""Does acting pay? Five policies sell to the same simulated customers, and meet what they caused.

python -m tests.benchmarks.closed_loop [SEED HUBS WEEKS]
"""

import sys
from datetime import date, timedelta
from pathlib import Path
from string import ascii_uppercase
from tempfile import TemporaryDirectory

import pandas as pd

from offblock.simulators.airline_fares import Sales
from offblock.simulators.airline_world import SNAPSHOT_DAYS, World
from tests.benchmarks import policies
from tests.benchmarks.desk import desk

FIRST_DEPARTURE, HISTORY_DAYS = date(2024, 5, 6), 365


class Hubs(World):
    """The simulated network several times over, each with its own luck."""

    def __init__(self, seed, start, end, hubs):
        super().__init__(seed, start, end)
        own = self.flights
        self.flights = pd.concat(
            own.assign(
                flight_no=hub + own.flight_no, route=hub + own.route, market=hub + own.market
            )
            for hub in ascii_uppercase[:hubs]
        ).reset_index(drop=True)
        self.seats = self.flights.capacity.to_numpy()


def revenues(seed=202, hubs=2, weeks=10):
    """A row for each hub and week of departures, and a column for each policy."""
    first, last = HISTORY_DAYS, HISTORY_DAYS + 7 * weeks - 1
    end = FIRST_DEPARTURE + timedelta(7 * weeks + SNAPSHOT_DAYS[0])
    world = Hubs(seed, FIRST_DEPARTURE - timedelta(first), end, hubs)
    with TemporaryDirectory() as scratch, desk(Sales(world), Path(scratch)) as offblock:
        players = {
            "never closing": policies.never_close,
            "pickup rule": policies.pickup_rule,
            "EMSR-b": policies.emsr_b,
            "Offblock": offblock,
        }
        earned = {n: policies.play(Sales(world), own, first, last) for n, own in players.items()}
    earned["perfect foresight"] = Sales(world).best_possible(slice(first, last + 1))
    return pd.DataFrame(
        {n: own.reshape(weeks, 7, hubs, -1).sum(axis=(1, 3)).ravel() for n, own in earned.items()}
    )


if __name__ == "__main__":
    table = policies.shares(revenues(*map(int, sys.argv[1:])))
    print(f"Simulated:\n{table.round(3).to_string()}")
