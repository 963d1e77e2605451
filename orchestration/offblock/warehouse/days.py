"""Decides which days of a growing table to rebuild.

A *domain* gives each day a version: a hash of the data that the day is built from. Each table notes
the version that each of its days has. dbt deletes and rebuilds exactly the days that differ, so a
table built night by night equals one built at once.
"""

from collections.abc import Collection, Mapping
from datetime import date

from offblock.warehouse import tables
from offblock.warehouse.connection import Connection

Versions = dict[date, str]
# The version of a day whose rows cannot be trusted. It equals no other, so the day is stale.
UNFINISHED = ""


def plan(con: Connection, domain: str, wanted: Mapping[date, str]) -> None:
    con.execute("begin")
    con.execute("delete from control.day_versions where domain = ?", [domain])
    rows = [{"domain": domain, "day": day, "version": version} for day, version in wanted.items()]
    tables.append(con, "control.day_versions", rows)
    con.execute("commit")


def planned(con: Connection, domain: str) -> Versions:
    query = "select day, version from control.day_versions where domain = ?"
    return dict(con.execute(query, [domain]).fetchall())


def built(con: Connection, name: str) -> Versions:
    query = "select day, version from control.built_days where name = ?"
    return dict(con.execute(query, [name]).fetchall())


def differing(these: Mapping[date, str], those: Mapping[date, str]) -> set[date]:
    """The days that are new, changed or gone."""
    return {day for day in {*these, *those} if these.get(day) != those.get(day)}


def record(
    con: Connection, name: str, these: Collection[date], versions: Mapping[date, str]
) -> None:
    """Note the versions that these days of a table now have. One with none is gone."""
    con.execute("begin")
    query = "delete from control.built_days where name = ? and day in (select unnest(?::date[]))"
    con.execute(query, [name, list(these)])
    rows = [
        {"name": name, "day": day, "version": versions[day]} for day in these if day in versions
    ]
    tables.append(con, "control.built_days", rows)
    con.execute("commit")


def choose(con: Connection, scope: Mapping[str, Collection[date]]) -> None:
    """Tell dbt which days of these domains to rebuild."""
    con.execute("delete from control.stale_days where domain in ?", [["", *scope]])
    rows = [{"domain": domain, "day": day} for domain, these in scope.items() for day in these]
    tables.append(con, "control.stale_days", rows)
