"""What analysts did about flights. Acting on a score changes the bookings that follow it.

The journal only grows: a withdrawal is an entry of its own, which names the override that it ends.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from offblock.base import clock, store
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.ingest.parsing import values
from offblock.products.load_factor.scope import BY_PICKUP_RULE, SCORES, TASK, tidy_route
from offblock.warehouse import declarations, published, tables
from offblock.warehouse.connection import Connection, records, scalar

MART = "load_factor_overrides"
SHOWN_FAULTS = 10
Entry = dict[str, Any]


@dataclass(frozen=True)
class Wanted:
    day: date
    flight_no: str
    route: str | None
    action: str
    note: str


def with_newest(table: str, schema: str = "") -> str:
    """SQL for a table of legs, each with the `override` that stands and its `override_note`."""
    return f"""(from {schema}{table} left join (
        select leg_id, action as override, nullif(note, '') as override_note
        from {schema}{MART} where is_standing
    ) using (leg_id))"""


def scores() -> str:
    """SQL for every revision of the scores, with its override and whether it `is_by_rule`."""
    return f"(select *, {BY_PICKUP_RULE} as is_by_rule from {with_newest(SCORES)})"


def record(home: Home, con: Connection, wanted: Sequence[Wanted]) -> list[Entry]:
    """Record actions on legs that have reached their decision day: all, or on a fault none. `con`
    has caught up. Returns the new entries, which leave out what a leg's newest ones say already."""
    by_leg = defaultdict[int, list[Entry]](list)
    for each, leg in zip(wanted, _legs(con, wanted), strict=True):
        by_leg[leg["leg_id"]].append(leg | {"action": each.action, "note": each.note})
    query = f"""select leg_id, list((action, coalesce(note, '')) order by override_id)
        from {MART} where withdrawn_at is null group by leg_id"""
    said = dict(con.execute(query).fetchall())
    seen = scalar(con, "select max(as_of_at)::date from marts.builds where task = 'load_factor'")
    stamp = {"recorded_at": clock.iso(clock.now()), "as_of_date": seen}
    query = f"select leg_id from {MART} where is_standing and as_of_date = ?"
    current = {leg_id for (leg_id,) in con.execute(query, [seen]).fetchall()}
    entries = [
        entry | stamp
        for leg_id, own in by_leg.items()
        if leg_id not in current
        or said[leg_id][-len(own) :] != [(entry["action"], entry["note"]) for entry in own]
        for entry in own
    ]
    numbers = _journal(home).extend(entries)
    return [entry | {"override_id": n} for n, entry in zip(numbers, entries, strict=True)]


def withdraw(home: Home, con: Connection, numbers: Sequence[int]) -> None:
    """`con` has caught up. A leg's override before the one withdrawn stands again."""
    known = dict(con.execute(f"select override_id, withdrawn_at from {MART}").fetchall())
    for number in numbers:
        if number not in known:
            raise OffblockError(
                f"There is no override {number}. `offblock bookings overrides` lists them."
            )
        if known[number]:
            raise OffblockError(f"Override {number} is withdrawn already.")
    now = clock.iso(clock.now())
    _journal(home).extend([{"withdraws": n, "recorded_at": now} for n in dict.fromkeys(numbers)])


def sync(home: Home, con: Connection) -> None:
    tables.write(con, f"marts.{MART}", [])
    _apply(home, con, f"marts.{MART}")


def catch_up(home: Home, con: Connection) -> None:
    """On a published database, make the bare name of the mart include what was recorded since."""
    published.show_as_declared(
        con, [each for each in declarations.marts(TASK) if each.name != MART]
    )
    con.execute(f"create or replace temp table {MART} as {published.declared(con, MART)}")
    _apply(home, con, f"temp.{MART}")


def _apply(home: Home, con: Connection, table: str) -> None:
    newest = scalar(con, f"select coalesce(max(override_id), 0) from {table}")
    entries = list(_journal(home).newest_first(after=newest))
    rows = [{"as_of_date": None, **e, "override_id": n} for n, e in entries if "withdraws" not in e]
    tables.append(con, table, rows)
    ended = [[e["withdraws"], e["recorded_at"]] for _, e in entries if "withdraws" in e]
    if ended:
        con.executemany(f"update {table} set withdrawn_at = $2 where override_id = $1", ended)
    con.execute(
        f"""update {table} set as_of_date = coalesce(as_of_date, recorded_at::date),
            is_standing = override_id in (
                select max(override_id) from {table} where withdrawn_at is null group by leg_id
            )"""
    )


def _legs(con: Connection, wanted: Sequence[Wanted]) -> list[Entry]:
    found = defaultdict[tuple[date, str], list[Entry]](list)
    query = """select distinct leg_id, departure_date, flight_no, route, is_simulated
        from marts.load_factor_features
        where departure_date in (select unnest(?::date[])) order by route"""
    for leg in records(con, query, sorted({each.day for each in wanted})):
        found[leg["departure_date"], leg["flight_no"]].append(leg)
    query = f"select {values.flight_number('given')} from (select unnest(?::varchar[]) as given)"
    numbers = con.execute(query, [[each.flight_no for each in wanted]]).fetchall()
    legs, faults = [], []
    for each, (number,) in zip(wanted, numbers, strict=True):
        route = tidy_route(each.route or "")
        own = [leg for leg in found[each.day, number] if route in ("", leg["route"])]
        legs += own
        if not own:
            named = f"{each.flight_no} {each.route}" if route else each.flight_no
            faults.append(
                f"No flight {named} on {each.day} has reached its decision day. "
                "`offblock bookings scores` lists those that have."
            )
        elif len(own) > 1:
            routes = ", ".join(str(leg["route"]) for leg in own)
            faults.append(
                f"{each.flight_no} has several legs on {each.day}: {routes}. Name one: --route, or "
                "in a file a column `route`."
            )
    refuse(faults)
    return legs


def refuse(faults: Sequence[str]) -> None:
    if faults:
        more = [f"And {len(faults) - SHOWN_FAULTS:,} more."] * (len(faults) > SHOWN_FAULTS)
        raise OffblockError("\n".join([*faults[:SHOWN_FAULTS], *more, "Nothing was recorded."]))


def _journal(home: Home) -> store.Journal:
    return store.Journal(home.records / "overrides")
