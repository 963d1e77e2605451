"""Fills the reference tables from the packages that they come from."""

from collections.abc import Collection

from offblock.base import airports
from offblock.warehouse import tables, versions
from offblock.warehouse.connection import Connection, scalar
from offblock.warehouse.nodes import source_code

AIRPORTS, HOLIDAYS = "reference.airports", "reference.holidays"
HOLIDAY_YEARS = range(1987, 2061)


def sync(con: Connection, names: Collection[str]) -> None:
    """Write anew those of the named tables whose package has changed."""
    built = versions.read(con)
    for name in {AIRPORTS, HOLIDAYS} & set(names):
        if built[name].code != (code := source_code(name)):
            known = airports.by_iata().values() if name == AIRPORTS else ()
            tables.write(con, name, [airport._asdict() for airport in known])
            versions.record(con, {name: versions.Built(code, code)})


def add_holidays(con: Connection, country: str) -> None:
    """Make sure that `reference.holidays` covers a country, if its holidays are known."""
    import holidays

    if scalar(con, "select count(*) from reference.holidays where country = ?", country):
        return
    if country in holidays.list_supported_countries(include_aliases=False):
        calendar = holidays.country_holidays(country, years=HOLIDAY_YEARS, language="en_US")
        rows = [{"country": country, "holiday_date": d, "name": n} for d, n in calendar.items()]
        tables.append(con, "reference.holidays", rows)
