"""The demo. Each module here has a `PART`, which loads its data and shows its answer."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from offblock.base.home import Home


@dataclass(frozen=True)
class Part:
    order: int
    title: str
    prepare: Callable[[Home, datetime], None]
    """Adds its records to a fresh home, for a run at that time."""
    show: Callable[[Home], None]
    airports: tuple[str, ...] = ()
