"""Values as the pages write them. Those in `FILTERS` are Jinja filters too."""

import math
import re
from datetime import UTC, date, datetime, timedelta, tzinfo

from markupsafe import Markup, escape

from offblock.base import airports

NOTHING = "\N{EN DASH}"
TASKS = {
    "core": "Flights and weather",
    "delay": "Departure delay",
    "load_factor": "Load factor",
    "booking_time": "Booking time",
    "project": "Your project",
}


def is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and not math.isfinite(value))


def task(name: str) -> str:
    return TASKS.get(name, name)


def words(name: str) -> str:
    return name.replace("_", " ")


def percent(share: float | None, digits: int = 0) -> str:
    return NOTHING if is_missing(share) else f"{share:z.{digits}%}"


def chance(value: float | None) -> str:
    """A probability as a percentage. No forecast is certain, so none shows as 0% or 100%."""
    return {"0%": "<1%", "100%": ">99%"}.get(percent(value), percent(value))


def number(value: float | None, digits: int = 0) -> str:
    return NOTHING if is_missing(value) else f"{value:z,.{digits}f}"


def signed(value: float | None, style: str = ".0f") -> str:
    return NOTHING if is_missing(value) else f"{value:+z{style}}".replace("-", "\N{MINUS SIGN}")


def count(how_many: int, noun: str) -> str:
    return f"{how_many:,} {noun}{'' if how_many == 1 else 's'}"


def day(value: date | None) -> str:
    return NOTHING if value is None else f"{value.day} {value:%b %Y}"


def instant(value: datetime | None, zone: tzinfo | None = None) -> str:
    if value is None:
        return NOTHING
    local = value.astimezone(zone or UTC)
    return f"{day(local)}, {local:%H:%M} {'local' if zone else 'UTC'}"


def span(length: timedelta) -> str:
    minutes = int(length.total_seconds() // 60)
    for size, unit in ((525_600, "year"), (1440, "day"), (60, "hour")):
        if minutes >= 2 * size:
            return count(minutes // size, unit)
    return count(minutes, "minute")


def city(code: str) -> str:
    found = airports.by_iata().get(code)
    return (found.city or found.name) if found else ""


def cities(route: str | None) -> str:
    """A route in words: `IST-ESB` is Istanbul to Ankara. Empty unless a code is known."""
    codes = (route or "").split("-")
    return " to ".join(city(code) or code for code in codes) if any(map(city, codes)) else ""


def prose(message: str | None) -> Markup:
    """A message as HTML, with what it has in backticks set as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(message or ""))))


FILTERS = (
    *(task, words, percent, chance, number, signed, count),
    *(day, instant, city, cities, prose),
)
