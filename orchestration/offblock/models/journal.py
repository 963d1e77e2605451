"""A journal that is read from its end, so that a night costs the same after ten years."""

from collections.abc import Iterator
from typing import Any

from offblock.records import store


class Journal(store.Journal):
    def newest_first(self, after: int = 0) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each entry numbered above `after`, with its number. Files are opened only as needed."""
        for path in reversed(self._paths()):
            if int(path.stem) <= after:
                return
            yield int(path.stem), store.read_json(path)
