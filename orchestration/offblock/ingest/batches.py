"""Everything in the records that parses into raw tables."""

from offblock.base.home import Home
from offblock.ingest import files, pulls
from offblock.warehouse.batches import Batch


def all_batches(home: Home) -> list[Batch]:
    return [*files.batches(home), *pulls.batches(home)]
