"""Takes in the new files of the export folder."""

from pathlib import Path

from offblock.errors import OffblockError
from offblock.home import Home
from offblock.records import loads, store
from offblock.sources import files
from offblock.tasks.load_factor.scope import LoadFactorSettings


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
        for path in paths:
            try:
                if loads.sha256_of(path) not in seen:
                    files.load(home, "bookings", path, options=options)
            except (OffblockError, OSError) as error:
                refused.append(str(error))
    if refused:
        store.write_json(_log(home), {"refused": refused})
    else:
        _log(home).unlink(missing_ok=True)


def refusals(home: Home) -> list[str]:
    """Why files were not taken in, the last time that the folder was read."""
    return list(store.read_json(_log(home))["refused"]) if _log(home).exists() else []


def _log(home: Home) -> Path:
    return home.logs / "refused-booking-exports.json"
