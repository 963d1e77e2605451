"""Shows an error that is meant for the user as a plain Dagster failure."""

from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg

from offblock.base.errors import OffblockError


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except OffblockError as error:
        raise dg.Failure(str(error), allow_retries=False) from None
