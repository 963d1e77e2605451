"""Checks a service's replies against what is known of its contract."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError
from pydantic.alias_generators import to_camel

from offblock.ingest.client.http import FetchError
from offblock.ingest.client.session import IncompleteError
from offblock.ingest.parsing.rows import Row, set_aside

FLIGHT = re.compile(r"([A-Z0-9]{2}|[A-Z]{3}) ?0*(\d{1,5}[A-Z]?)?")


def _blank_as_none(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return None if (text := value.strip()) in ("", "-") or text.startswith("0001-") else text


def _wall_clock(value: datetime) -> datetime:
    if not 2000 <= value.year < 2200:
        raise ValueError("not a plausible date")
    return value.replace(tzinfo=None)


Text = Annotated[str | None, BeforeValidator(_blank_as_none)]
WallClock = Annotated[datetime, AfterValidator(_wall_clock)]
"""An airport's own clock. Any offset on it is dropped."""
MaybeWallClock = Annotated[WallClock | None, BeforeValidator(_blank_as_none)]


class Contract(BaseModel):
    """The fields that Offblock reads. One with no default must be there."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)


class CamelContract(Contract):
    model_config = ConfigDict(alias_generator=to_camel)


C = TypeVar("C", bound=Contract)


def parse(model: type[C], body: str | bytes) -> C:
    """Validate a reply's envelope. A reply that lacks it is a failure, never an empty list."""
    try:
        return model.model_validate(load(body))
    except ValidationError as error:
        raise FetchError(f"The reply differs from the contract: {_faults(error)[0]}.") from None


def load(body: str | bytes) -> Any:
    raw = body.encode(errors="surrogateescape") if isinstance(body, str) else body
    try:
        return json.loads(raw.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError):
        what = "a web page" if raw.lstrip().startswith(b"<") else "cut short, or not JSON"
        raise FetchError(f"The reply is {what}.") from None


def load_list(body: str | bytes) -> list[Any]:
    if not isinstance(found := load(body), list):
        raise FetchError("The reply differs from the contract: it is not a list.")
    return found


def valid(model: type[C], entries: Iterable[Any], aside: list[Row]) -> Iterator[C]:
    """The entries that fit. Each of the others goes to `aside`, with the field at fault."""
    for entry in entries:
        try:
            yield model.model_validate(entry)
        except ValidationError as error:
            aside.append(set_aside(_faults(error)[0], entry))


def require_mostly_valid(model: type[C], entries: Sequence[Any]) -> list[C]:
    """The entries that fit. Raises if over a tenth do not, as when the service has changed."""
    aside: list[Row] = []
    found = list(valid(model, entries, aside))
    if len(aside) > len(entries) / 10:
        problem = aside[0]["problem"]
        raise IncompleteError(f"{len(aside)} of {len(entries)} rows cannot be read: {problem}.")
    return found


def differences(model: type[Contract], entries: Sequence[Any], always: Iterable[str]) -> list[str]:
    """Each field that is wrong in some entry, or that is `always` expected and is in none."""
    counts = Counter[str]()
    for entry in entries:
        try:
            model.model_validate(entry)
        except ValidationError as error:
            counts.update(set(_faults(error)))
    found = [f"{fault} ({count} of {len(entries)} rows)" for fault, count in counts.items()]
    return found + [
        f"{path}: in no row"
        for path in always
        if entries and not any(_has(entry, path) for entry in entries)
    ]


def split_flight(designator: str | None) -> tuple[str | None, str | None]:
    """The carrier and number of a designator: `TK0012` is TK and 12."""
    match = FLIGHT.fullmatch((designator or "").upper())
    return (match[1], match[2]) if match else (None, None)


def _has(entry: Any, path: str) -> bool:
    name, _, rest = path.partition(".")
    return isinstance(entry, dict) and name in entry and (not rest or _has(entry[name], rest))


def _faults(error: ValidationError) -> list[str]:
    return [f"{'.'.join(map(str, e['loc'])) or 'entry'}: {e['msg']}" for e in error.errors()]
