"""The outside services. Each module has a `SERVICE`: what to ask, how, and how to read replies."""

from functools import cache
from typing import Any

from offblock.collect.service import Service
from offblock.discovery import discover


@cache
def all_services() -> dict[str, Service[Any]]:
    """By name, with the one whose data vanishes soonest first."""
    found = sorted(discover(__name__, "SERVICE"), key=lambda service: service.order)
    return {service.name: service for service in found}
