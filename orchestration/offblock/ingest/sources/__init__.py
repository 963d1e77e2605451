"""A folder for each source: a `service.py` with a `SERVICE` to poll, or a `reader.py` of files."""

from functools import cache
from typing import Any

from offblock.base.discovery import discover
from offblock.ingest.client.service import Service


@cache
def all_services() -> dict[str, Service[Any]]:
    """By name, with the one whose data vanishes soonest first."""
    found = sorted(discover(__name__, "SERVICE", "service"), key=lambda service: service.order)
    return {service.name: service for service in found}
