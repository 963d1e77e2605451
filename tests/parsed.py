"""What the readers made of a load or of the stored pulls, before any dbt model has run."""

import pandas as pd

from offblock.ingest import files, pulls
from offblock.warehouse.batches import folder_of, parsed
from offblock.warehouse.connection import connect, records


def _paths(home, batches, table=None):
    return [
        str(folder_of(home, batch) / part.file_name)
        for batch in batches
        for part in parsed(home, batch)
        if table in (None, part.table)
    ]


def loaded_rows(home, load, where="problem is null"):
    """Without the columns that differ between two loads of the same rows."""
    query = f"""select * exclude (batch_id, loaded_at, row_text) from read_parquet(?)
        where {where} order by all"""
    with connect() as con:
        return records(con, query, _paths(home, [files.batch_of(load)]))


def loaded_column(home, load, name):
    return [row[name] for row in loaded_rows(home, load)]


def loaded_frame(home, load):
    """In the file's order, with the rows that were set aside."""
    return pd.concat(map(pd.read_parquet, _paths(home, [files.batch_of(load)])))


def pulled_frame(home, table):
    return pd.concat(map(pd.read_parquet, _paths(home, pulls.batches(home), table)))
