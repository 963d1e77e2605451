"""Gives each departure date a version, so that a night builds only the days that changed."""

from collections.abc import Mapping
from datetime import date, timedelta

from offblock.base import clock, code_version
from offblock.products.load_factor.scope import TASK, Scope
from offblock.warehouse import days
from offblock.warehouse.connection import Connection
from offblock.warehouse.spans import Split, stale

BOOKINGS = "bookings"
# load_factor_spans reads the departures from so long before a cutoff to so long after its leg's.
DAYS_BACK, DAYS_AHEAD = 92, 9
# To describe at once, which bounds the memory.
MOST_LEGS = 30_000
RAW_TABLES = ("raw.booking_curves", "raw.flight_days")


def plan(con: Connection, scope: Scope, today: date) -> None:
    """A day's snapshots also carry the aircraft that had been flying, so they change with the
    flights of every earlier day. Its features change with the snapshots in reach of its cutoffs,
    and until it has left with the as-of date."""
    curves, flights = _statements(con)
    flown = _running(flights, sorted({*curves, *flights}))
    facts = {day: code_version.digest(curves.get(day), flown[day]) for day in flown}
    days.plan(con, BOOKINGS, facts)

    decision_days, features = scope.settings.decision_days, {}
    for day in flights:
        if scope.first_date(today) <= day <= scope.decided_on(today):
            first = day - timedelta(decision_days + DAYS_BACK)
            reach = clock.days_between(first, day + timedelta(DAYS_AHEAD))
            seen = "".join(facts.get(each, "") for each in reach)
            question = scope.is_simulated, decision_days, today if day >= today else None
            features[day] = code_version.digest(seen, question)
    days.plan(con, TASK, features)


def _statements(con: Connection) -> list[dict[date, str]]:
    """For each raw table, a hash of the loads that changed each day. What a load changed, and the
    day that it is dated by, depend on those before it, so each stands for them all."""
    query = """select departure_date, list(batch_id order by batch_id)
        from (select distinct departure_date, batch_id from {}) group by 1"""
    tables = [dict(con.execute(query.format(name)).fetchall()) for name in RAW_TABLES]
    lineage, so_far = {}, ""
    for batch in sorted({batch for table in tables for own in table.values() for batch in own}):
        lineage[batch] = so_far = code_version.digest(so_far, batch)
    return [
        {day: code_version.digest(*map(lineage.get, own)) for day, own in table.items()}
        for table in tables
    ]


def _running(versions: Mapping[date, str], in_order: list[date]) -> dict[date, str]:
    """For each day, a hash of its version and all earlier ones."""
    found, so_far = {}, ""
    for day in in_order:
        found[day] = so_far = code_version.digest(so_far, versions.get(day))
    return found


def _snapshots_to_build(con: Connection) -> str:
    return f"select departure_date as day from raw.booking_curves where day in {stale(BOOKINGS)}"


def _legs_to_describe(con: Connection) -> str:
    return f"""select distinct on (departure_date, flight_no, route) departure_date as day
        from raw.flight_days where day in {stale(TASK)}"""


SPLIT = Split(
    (
        "facts.fct_booking_snapshots",
        "facts.fct_booking_classes",
        "intermediate.booking_curve_findings",
    ),
    _snapshots_to_build,
    most_rows=3_000_000,
    then=Split(("marts.load_factor_features",), _legs_to_describe, most_rows=MOST_LEGS),
)
