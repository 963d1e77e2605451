"""How to read a file that does not say it all: from the command line, or from the settings.

The result is a load's `options`, which are stored with it.
"""

import codecs
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Literal
from zoneinfo import available_timezones

from pydantic import Field, field_validator

from offblock.base import settings
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.ingest.parsing import tabular, times, titles


class Reading(settings.Section):
    dates: Literal["mdy", "dmy"] | None = None
    time_zone: str | None = None
    encoding: str | None = None
    map: dict[str, str] = Field(default_factory=dict)
    """The file's title for each meaning."""
    set: dict[str, str] = Field(default_factory=dict)
    """The one value of each meaning that the file has no column for."""

    @field_validator("time_zone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        if name not in (None, times.LOCAL) and name not in available_timezones():
            raise ValueError(f"{name!r} is not UTC, local, or a name such as Europe/Istanbul")
        return name

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            return name and b"\0\0\0\0".decode(name) and codecs.lookup(name).name
        except (LookupError, ValueError):
            raise ValueError(f"{name!r} is no encoding, as utf-8, utf-16 and cp1254 are") from None

    def options(self) -> dict[str, str]:
        if len(set(map(titles.bare, self.map.values()))) < len(self.map):
            raise OffblockError("The mapping gives one title two meanings.")
        plain = self.model_dump(include={"dates", "time_zone", "encoding"}, exclude_none=True)
        mapped = {titles.MAP + title: meaning for meaning, title in self.map.items()}
        return plain | mapped | {titles.SET + name: value for name, value in self.set.items()}


class Layout(Reading):
    """`[layouts.NAME]`. It applies to each file of its kind that has all its mapped titles."""

    kind: Literal["flights", "weather", "bookings"]


def for_file(home: Home, kind: str, path: Path, given: Mapping[str, str]) -> dict[str, str]:
    """The options of the layouts that the file has, overruled by those `given`."""
    options: dict[str, str] = {}
    for name, layout in settings.named_sections(home, "layouts", Layout).items():
        if layout.kind != kind:
            continue
        wanted = set(map(titles.bare, layout.map.values()))
        encoding = given.get("encoding", layout.encoding)
        if not wanted or wanted <= _titles(path, encoding):
            names = ", ".join(filter(None, [options.get("layout"), name]))
            options |= layout.options() | {"layout": names}
    remapped = set(titles.prefixed(given, titles.MAP).values()) - {titles.IGNORED}
    kept = {
        key: value
        for key, value in options.items()
        if not (key.startswith(titles.MAP) and value in remapped)
    }
    return kept | dict(given)


def _titles(path: Path, encoding: str | None) -> set[str]:
    from offblock.ingest.sources.booking_files import database

    if path.suffix.lower() in database.SUFFIXES:
        return set(map(titles.bare, database.titles(path)))
    return tabular.first_titles(path, encoding)


def as_typed(options: Mapping[str, str]) -> str:
    """A load's options, as the command line gives them."""
    words = []
    for key, value in options.items():
        if key.startswith(titles.MAP):
            words += ["--map", f"{value}={key.removeprefix(titles.MAP)}"]
        elif key.startswith(titles.SET):
            words += ["--set", f"{key.removeprefix(titles.SET)}={value}"]
        elif key != "layout":
            words += [f"--{key.replace('_', '-')}", value]
    return shlex.join(words)
