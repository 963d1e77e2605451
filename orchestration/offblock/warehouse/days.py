"""Decides which days of a growing table to rebuild.

A *domain* gives each day a version: a hash of all that the day is built from. dbt deletes and
rebuilds exactly the stale days, so a table built night by night equals one built at once.
"""

from collections.abc import Collection, Mapping
from datetime import date

from offblock.warehouse import tables
from offblock.warehouse.connection import Connection

# Added to the domain of a stale day that is kept from dbt until its turn.
WAITING = " waiting"


def versions(con: Connection, domain: str) -> dict[date, str]:
    """The version that each day has, or will have once its stale days are rebuilt."""
    query = "select day, version from control.day_versions where domain = ?"
    return dict(con.execute(query, [domain]).fetchall())


def stale(con: Connection, domain: str) -> set[date]:
    query = "select day from control.stale_days where domain in (?, ?)"
    return {day for (day,) in con.execute(query, [domain, domain + WAITING]).fetchall()}


def narrow(
    con: Connection, domains: Collection[str], first: date = date.min, last: date = date.max
) -> None:
    """Show dbt only the stale days from `first` to `last`. The others stay stale."""
    con.execute(
        """update control.stale_days
        set domain = replace(domain, $1, '') || if(day between $2 and $3, '', $1)
        where replace(domain, $1, '') in $4""",
        [WAITING, first, last, list(domains)],
    )


def plan(
    con: Connection, domain: str, wanted: Mapping[date, str], forced: Collection[date] = ()
) -> set[date]:
    """Mark the days that are new, changed, gone or `forced`. Returns all that are now stale."""
    narrow(con, [domain])
    built, unfinished = versions(con, domain), stale(con, domain)
    changed = {day for day in {*built, *wanted} if built.get(day) != wanted.get(day)}
    changed |= wanted.keys() & set(forced)
    con.execute("begin")
    con.execute(
        "delete from control.day_versions where domain = ? and day in (select unnest(?::date[]))",
        [domain, list(changed)],
    )
    rows = [{"domain": domain, "day": d, "version": wanted[d]} for d in changed if d in wanted]
    tables.append(con, "control.day_versions", rows)
    rows = [{"domain": domain, "day": day} for day in changed - unfinished]
    tables.append(con, "control.stale_days", rows)
    con.execute("commit")
    return changed | unfinished


def settle(con: Connection, domains: Collection[str]) -> None:
    """Note that every model of these domains is built. Until then a retry does the same days."""
    con.execute("delete from control.stale_days where domain in ?", [["", *domains]])
