"""Takes in the new files of the export folder."""

from pathlib import Path

from offblock.base import store
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.ingest import files
from offblock.products.load_factor.scope import LoadFactorSettings
from offblock.records import loads

HASHES = "booking-export-hashes.json"


def take_in(home: Home, settings: LoadFactorSettings) -> None:
    """Load what no earlier load holds, so that a retracted file stays out. Never raises."""
    refused = []
    if settings.export_folder:
        seen = {load.sha256 for load in loads.history(home)}
        options: dict[str, str] = {"dates": settings.export_dates} if settings.export_dates else {}
        folder = home.root / settings.export_folder.expanduser()
        try:
            is_empty = folder.is_dir() and not any(folder.iterdir())
            paths = [] if is_empty else files.expand([folder])
        except (OffblockError, OSError) as error:
            paths, refused = [], [str(error)]
        known, hashes = _known_hashes(home), {}
        for path in paths:
            try:
                stamp = _stamp(path)
                hashes[stamp] = known.get(stamp) or loads.sha256_of(path)
                if hashes[stamp] not in seen:
                    files.load(home, "bookings", path, options=options)
            except (OffblockError, OSError) as error:
                refused.append(str(error))
        store.write_json(home.warehouse / HASHES, hashes)
    if refused:
        store.write_json(_log(home), {"refused": refused})
    else:
        _log(home).unlink(missing_ok=True)


def refusals(home: Home) -> list[str]:
    """Why files were not taken in, the last time that the folder was read."""
    return list(store.read_json(_log(home))["refused"]) if _log(home).exists() else []


def _stamp(path: Path) -> str:
    """Changes whenever the file does, even by a copy that keeps the time of modification."""
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {path}"


def _known_hashes(home: Home) -> dict[str, str]:
    """Those of the last night, so that old exports are not read again."""
    try:
        return store.read_json(home.warehouse / HASHES)
    except (OffblockError, OSError):
        return {}


def _log(home: Home) -> Path:
    return home.logs / "refused-booking-exports.json"
