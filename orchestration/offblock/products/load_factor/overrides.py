"""What analysts did about flights. Acting on a score changes the bookings that follow it."""

from datetime import date
from typing import Any

from offblock.base import clock, store
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.ingest.parsing import values
from offblock.warehouse import tables
from offblock.warehouse.connection import Connection, records
from offblock.warehouse.published import open_published


def record(
    home: Home, day: date, flight_no: str, route: str | None, action: str, note: str
) -> dict[str, Any]:
    """Record an action on a leg that has reached its decision day. Returns the entry."""
    with open_published(home) as con:
        legs = records(
            con,
            f"""select distinct leg_id, departure_date, flight_no, route, is_simulated
            from marts.load_factor_features
            where departure_date = $1 and flight_no = {values.flight_number("$2::varchar")}
                and ($3::varchar is null or route = upper($3)) order by route""",
            day,
            flight_no,
            route,
        )
    if not legs:
        named = f"{flight_no} {route}" if route else flight_no
        raise OffblockError(
            f"No flight {named} on {day} has reached its decision day. "
            "`offblock bookings scores` lists those that have."
        )
    if len(legs) > 1:
        routes = ", ".join(str(leg["route"]) for leg in legs)
        raise OffblockError(f"{flight_no} has several legs on {day}: {routes}. Name one: --route.")
    entry = legs[0] | {"action": action, "note": note, "recorded_at": clock.iso(clock.now())}
    return entry | {"override_id": _journal(home).append(entry)}


def sync(home: Home, con: Connection) -> None:
    rows = [entry | {"override_id": n} for n, entry in enumerate(_journal(home).entries(), 1)]
    tables.write(con, "marts.load_factor_overrides", rows)


def _journal(home: Home) -> store.Journal:
    return store.Journal(home.records / "overrides")
