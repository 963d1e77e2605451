"""A simulated Istanbul behind a loopback server, with a clock and faults that a test controls."""

import json
from contextlib import contextmanager
from datetime import timedelta

import pandas as pd
import pytest

from offblock.base import clock
from offblock.ingest import config, polling
from offblock.ingest.sources import all_services
from offblock.simulators.istanbul.server import Server
from offblock.simulators.istanbul.world import World
from tests.serving import running
from tests.support import in_work, utc

SECRETS = {
    "AVIATIONSTACK_ACCESS_KEY": "made-up/key+1",
    "OPENSKY_CLIENT_ID": "made-up-client",
    "OPENSKY_CLIENT_SECRET": "made-up-secret",
}


class Rig(Server):
    """`fault(path, query)` may return what to send instead, in the form of `answer`."""

    def __init__(self, world, home, now):
        super().__init__(world)
        self.home, self.now, self.fault, self.asked = home, utc(now), lambda path, query: None, []

    def answer(self, path, query):
        self.asked.append((path, query))
        return self.fault(path, query) or super().answer(path, query)

    def hang_up(self):
        raise ConnectionAbortedError

    def handle_error(self, request, client_address):
        """The client sees a failed connection, and the test judges that."""

    def enable(self, *names, extra=""):
        self.home.root.mkdir(parents=True, exist_ok=True)
        self.home.settings_file.write_text(self.settings(names or tuple(all_services())) + extra)

    def poll(self, *names, after=None):
        """Move the clock on by so many minutes, and pull what is due."""
        self.now += timedelta(minutes=after or 0)
        sources = [s for s in config.enabled(self.home) if not names or s.name in names]
        return [result for source in sources for result in polling.poll(source)]


@contextmanager
def rig(home, now, world=None):
    server = Rig(world or World([], []), home, now)
    with running(server), pytest.MonkeyPatch.context() as patch:
        patch.setattr(clock, "now", lambda: server.now)
        for name, value in SECRETS.items():
            patch.setenv(name, value)
        yield server


def board_page(rows, more=False, cursor=""):
    result = {"data": {"flights": rows}, "showMoreFlightsBtn": more, "newStartDate": cursor}
    return 200, {"status": True, "result": result}


def board_row(number, scheduled, to="OTP", estimated=None, remark="", **more):
    return {
        "id": int("".join(filter(str.isdigit, number))),
        "flightNumber": number,
        "fromCityCode": "IST",
        "toCityCode": to,
        "scheduledDatetime": f"{scheduled}:00",
        "estimatedDatetime": estimated and f"{estimated}:00",
        "remark": remark,
    } | more


def provider_pages(rows):
    """A fault that serves these aviationstack departures."""

    def fault(path, query):
        if path == "/v1/flights":
            listed, offset = rows if "dep_iata" in query else [], int(query["offset"])
            page = {"pagination": {"total": len(listed)}, "data": listed[offset : offset + 100]}
            return 200, json.dumps(page)
        return None

    return fault


def matches_against_truth(home, world):
    """A row per listed flight that ADS-B saw, or that was matched: the truth beside the match."""
    found = pd.DataFrame(
        in_work(
            home,
            """select distinct direction, carrier, flight_number, aircraft_id as matched_id, method,
                if(direction = 'departure', scheduled_departure_at, scheduled_arrival_at)
                    as scheduled_at
            from facts.fct_flight_aircraft join facts.fct_schedules using (flight_id)""",
        )
    )
    truth = pd.DataFrame(
        {
            **{n: getattr(f, n) for n in ("direction", "carrier", "aircraft_id", "is_seen")},
            "flight_number": str(f.flight_number),
            "scheduled_at": f.scheduled_at,
            "is_late": (f.delay_minutes or 0) >= 15,
        }
        for f in world.listed
    )
    found["scheduled_at"] = pd.to_datetime(found.scheduled_at, utc=True)
    both = truth.merge(found, how="left")
    both = both[both.is_seen | both.matched_id.notna()]
    return both.assign(is_right=both.is_seen & (both.matched_id == both.aircraft_id))
