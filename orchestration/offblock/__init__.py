"""Offblock: an airline data platform whose forecasts use only what was known at the time."""

import os
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from offblock.api import Client

# Set before any library is imported, and inherited by every child process.
os.environ.update(
    DAGSTER_DISABLE_TELEMETRY="1",
    DBT_SEND_ANONYMOUS_USAGE_STATS="false",
    DO_NOT_TRACK="1",
    GX_ANALYTICS_ENABLED="false",
)
# A laptop shares its cores. Spinning OpenMP threads make training many times slower there.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
# The matrices here are too narrow to gain from threads, and one thread makes their sums repeat.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def connect(home: str | os.PathLike[str] | None = None) -> "Client":
    """The marts, models and features of a home: by default OFFBLOCK_HOME, or else ~/.offblock."""
    from offblock.api import Client

    return Client(home)
