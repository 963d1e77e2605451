"""Whether a home runs on a cluster. The addresses can hold passwords, so they are not settings."""

import importlib.util
import os
from typing import Any

from offblock.base import settings
from offblock.base.errors import OffblockError
from offblock.base.home import Home

REDIS_URL = "OFFBLOCK_REDIS_URL"
POSTGRES_URL = "OFFBLOCK_POSTGRES_URL"
# Dagster installs psycopg2, which is no longer the driver that SQLAlchemy assumes.
POSTGRES_SCHEME = "postgresql+psycopg2://"


class ClusterSettings(settings.Section):
    enabled: bool = False


def is_enabled(home: Home) -> bool:
    """Whether `[cluster]` is enabled. Raises if it is, but lacks a package or an address."""
    if not settings.section(home, "cluster", ClusterSettings).enabled:
        return False
    if not importlib.util.find_spec("dagster_celery"):
        raise OffblockError('`[cluster]` is enabled. Install its extra: pip install ".[cluster]"')
    if missing := [name for name in (REDIS_URL, POSTGRES_URL) if not os.environ.get(name)]:
        raise OffblockError(f"`[cluster]` is enabled. Set {' and '.join(missing)}.")
    if not os.environ[POSTGRES_URL].startswith(POSTGRES_SCHEME):
        raise OffblockError(f"{POSTGRES_URL} must start with {POSTGRES_SCHEME}")
    return True


def celery_arguments() -> dict[str, Any]:
    return {
        "broker": os.environ[REDIS_URL],
        "backend": os.environ[REDIS_URL],
        # A worker takes a step only when it is free, and says so. Then its loss can be noticed.
        "config_source": {"task_track_started": True, "worker_disable_prefetch": True},
    }
