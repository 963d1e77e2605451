"""A Data Docs site. It stores the results that it shows, so that it is renewed table by table."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Site:
    folder: Path
    kept: Collection[str] = ()
    """The tables whose results stay as they are. Those of all others are dropped."""

    def store_backend(self, name: str = "") -> dict[str, str]:
        """Of one of a context's stores, or with no name, of the pages."""
        folder = self.folder / ".stores" / name if name else self.folder
        return {"class_name": "TupleFilesystemStoreBackend", "base_directory": str(folder)}

    def drop_results(self, context: Any) -> None:
        for store, key in self._renewed(context):
            store.remove_key(key.to_tuple())

    def render(self, context: Any) -> None:
        """Write the index, and the pages of the new results."""
        site = {
            "class_name": "SiteBuilder",
            "store_backend": self.store_backend(),
            "show_how_to_buttons": False,
        }
        context.add_data_docs_site("contracts", site)
        context.build_data_docs(resource_identifiers=[key for _, key in self._renewed(context)])

    def _renewed(self, context: Any) -> list[tuple[Any, Any]]:
        """Each key begins with its table's name."""
        stores = context.expectations_store, context.validation_results_store
        keys = ((store, key) for store in stores for key in store.list_keys())
        return [(store, key) for store, key in keys if key.to_tuple()[0] not in self.kept]
