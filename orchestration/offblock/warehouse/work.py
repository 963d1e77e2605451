"""The private work file. It starts again when it is damaged or other code built it."""

import duckdb

from offblock.base import airports, code_version, store
from offblock.base.home import Home
from offblock.warehouse import declarations, integrity, tables
from offblock.warehouse.connection import Connection, connect, scalar

HOLIDAY_YEARS = range(1987, 2061)


def prepare(home: Home) -> None:
    """Leave a work file that this code can build on. The caller holds the writer lock."""
    if integrity.is_sound(home, home.work_file) and _built_by(home) == code_version.of_warehouse():
        return
    discard(home)
    home.warehouse.mkdir(parents=True, exist_ok=True)
    with connect(home.work_file) as con:
        con.execute("begin; create schema raw")
        for table in declarations.tables().values():
            if table.schema in ("control", "reference") or table.written_by:
                tables.create(con, table)
        tables.append(con, "reference.airports", [a._asdict() for a in airports.by_iata().values()])
        con.execute("insert into control.code values (?)", [code_version.of_warehouse()])
        con.execute("commit")
    integrity.seal(home, home.work_file)


def discard(home: Home) -> None:
    for path in home.warehouse.glob(f"{home.work_file.name}*"):
        store.remove(path)


def add_holidays(con: Connection, country: str) -> None:
    """Make sure that `reference.holidays` covers a country, if its holidays are known."""
    import holidays

    if scalar(con, "select count(*) from reference.holidays where country = ?", country):
        return
    if country in holidays.list_supported_countries(include_aliases=False):
        calendar = holidays.country_holidays(country, years=HOLIDAY_YEARS, language="en_US")
        rows = [{"country": country, "holiday_date": d, "name": n} for d, n in calendar.items()]
        tables.append(con, "reference.holidays", rows)


def _built_by(home: Home) -> str | None:
    try:
        with connect(home.work_file) as con:
            return str(scalar(con, "select code_version from control.code"))
    except duckdb.Error as error:
        integrity.raise_unless_damage(home.work_file, error)
        return None
