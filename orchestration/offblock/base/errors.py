"""The error that users see."""

import re


class OffblockError(Exception):
    """A failure whose message names the cause and the remedy. It is shown with no traceback."""


OUT_OF_SPACE = (
    "The disk is full, or a file has reached a size limit. No record is lost, and the last good "
    "version stays published. Free some space, then run the command again."
)
# As the system, DuckDB and SQLite say it. Each library wraps it in an error of its own.
FULL_DISK = re.compile("No space left|quota exceeded|File too large|disk is full|disk I/O error")


def is_out_of_space(error: BaseException | None) -> bool:
    chain: list[BaseException] = []
    # Dagster raises a step's error again from its own, which closes the chain into a ring.
    while error and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    return any(FULL_DISK.search(str(each)) for each in chain)
