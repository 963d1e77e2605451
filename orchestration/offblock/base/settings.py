"""`offblock.toml`. Each part of the product declares its own section as a `Section`."""

import tomllib
from collections.abc import Mapping
from typing import Any, TypeVar
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError, field_validator

from offblock.base import airports, clock
from offblock.base.errors import OffblockError
from offblock.base.home import Home

SECTIONS = (
    "alerts",
    "booking_time",
    "bts",
    "cluster",
    "delay",
    "export",
    "layouts",
    "load_factor",
    "sources",
    "watch",
)
# In place of an airport: every one in the loaded flights. `ALL` is Albenga.
ALL = "all"


def airport_code(text: str) -> str:
    """The IATA code of an airport to forecast, or `all`."""
    return ALL if text == ALL else airports.find(text).iata


class Section(BaseModel):
    """A table of settings. A misspelt key is an error, never a silent default."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class Settings(Section):
    """The keys above the first section."""

    airports: tuple[str, ...] = ()
    time_zone: str = "UTC"
    nightly_hour: int = Field(3, ge=0, le=23)
    as_of: AwareDatetime | None = None
    """Stops the home's clock: the time of every run and rescore that names none."""
    memory_limit: str = Field("2.5GB", pattern=r"^\d+(\.\d+)? ?[MG]i?B$")

    @property
    def named_airports(self) -> list[str]:
        return [code for code in self.airports if code != ALL]

    @field_validator("airports")
    @classmethod
    def _known_airports(cls, codes: tuple[str, ...]) -> tuple[str, ...]:
        try:
            return tuple(map(airport_code, codes))
        except OffblockError as error:
            raise ValueError(error) from None

    @field_validator("time_zone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            return ZoneInfo(name).key
        except (ZoneInfoNotFoundError, OSError, ValueError):  # `Europe` is a folder of zones.
            raise ValueError("not an IANA time zone, such as Europe/Istanbul") from None


S = TypeVar("S", bound=Section)


def load(home: Home) -> Settings:
    values = {key: value for key, value in _read(home).items() if key not in SECTIONS}
    return _validate(home, Settings, values, [])


def given_as_of(home: Home, named: str | None) -> str:
    """The as-of time that a command names, or else the settings. Empty means by the clock."""
    stopped_at = load(home).as_of
    return named or (clock.iso(stopped_at) if stopped_at else "")


def section(home: Home, name: str, model: type[S]) -> S:
    """The table `name`, with defaults for what the file leaves out."""
    return _validate(home, model, _read(home).get(name, {}), [name])


def sections(home: Home, name: str, model: type[S]) -> list[S]:
    """Each `[[name]]` table. A lone `[name]` counts as one."""
    found = _read(home).get(name, [])
    tables = found if isinstance(found, list) else [found]
    return [_validate(home, model, each, [f"{name} {n}"]) for n, each in enumerate(tables, 1)]


def named_sections(home: Home, name: str, model: type[S]) -> dict[str, S]:
    """The tables `name.*`, whose own names the user chooses."""
    tables = _read(home).get(name, {})
    if not isinstance(tables, dict):
        raise OffblockError(f"Fix {home.settings_file}. {name}: write each as [{name}.NAME]")
    return {key: _validate(home, model, values, [name, key]) for key, values in tables.items()}


def _read(home: Home) -> dict[str, Any]:
    if not home.settings_file.exists():
        return {}
    try:
        return tomllib.loads(home.settings_file.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise OffblockError(f"{home.settings_file} is not valid TOML: {error}") from None


def _validate(home: Home, model: type[S], values: object, prefix: list[str]) -> S:
    try:
        return model.model_validate(values)
    except ValidationError as error:
        faults = "; ".join(
            f"{'.'.join([*prefix, *map(str, fault['loc'])])}: {_in_words(fault)}"
            for fault in error.errors()
        )
        raise OffblockError(f"Fix {home.settings_file}. {faults}") from None


def _in_words(fault: Mapping[str, Any]) -> str:
    if fault["type"] == "extra_forbidden":
        return "there is no such setting. Check its spelling, and the [table] that it stands under"
    return str(fault["msg"]).removeprefix("Value error, ")
