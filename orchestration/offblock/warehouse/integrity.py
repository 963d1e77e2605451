"""Finds a damaged database before anything is built on it.

Reading a whole file takes as long as its history, so a writer that leaves a file in good order
records its size and time. The file is read through only if those have changed, or a run has failed.
"""

from pathlib import Path

import duckdb

from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.warehouse.connection import connect, literal

# A scan keeps nothing. With no limit DuckDB would still cache the whole file.
SCAN_MEMORY = "1GB"


def is_sound(home: Home, path: Path) -> bool:
    if not path.exists():
        return False
    stamp_file = _stamp_file(home, path)
    if stamp_file.exists() and stamp_file.read_bytes() == _state(path):
        return True
    try:
        with connect(memory_limit=SCAN_MEMORY) as con:
            con.execute(f"attach {literal(path)} as suspect (read_only)")
            listed = "select schema_name, table_name from duckdb_tables() where not internal"
            for schema, name in con.execute(listed).fetchall():
                # DuckDB checks each block's checksum as it reads it.
                con.execute(f"select max(hash(t)) from suspect.{schema}.{name} as t").fetchall()
    except duckdb.Error as error:
        raise_unless_damage(path, error)
        return False
    trust(home, path)
    return True


def raise_unless_damage(path: Path, error: duckdb.Error) -> None:
    """A file that is only busy, or memory that is short, is no reason to start again."""
    if isinstance(error, duckdb.OutOfMemoryException):
        raise error
    if "Could not set lock" in str(error):
        raise OffblockError(
            f"Another program has {path} open. Close it, then run again. To query the marts, "
            "open the published file, read-only."
        ) from None


def trust(home: Home, path: Path) -> None:
    _stamp_file(home, path).write_bytes(_state(path))


def renew(home: Home, path: Path) -> None:
    """After writing to a sound file, unless it was distrusted meanwhile."""
    if _stamp_file(home, path).exists():
        trust(home, path)


def distrust(home: Home) -> None:
    """After a failure, which damage may have caused, so that the next run looks for it."""
    for path in home.warehouse.glob("*.verified"):
        path.unlink(missing_ok=True)


def _stamp_file(home: Home, path: Path) -> Path:
    return home.warehouse / f"{path.stem}.verified"


def _state(path: Path) -> bytes:
    files = (each.stat() for each in sorted(path.parent.glob(f"{path.name}*")) if each.is_file())
    return repr([(each.st_size, each.st_mtime_ns) for each in files]).encode()
