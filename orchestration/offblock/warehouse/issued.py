"""Mirrors a task's issued predictions into a table of the work file."""

import pyarrow.parquet as pq

from offblock import declarations
from offblock.home import Home
from offblock.records import predictions, store
from offblock.warehouse import tables
from offblock.warehouse.batches import parquet_list
from offblock.warehouse.connection import Connection, scalar


def sync(home: Home, con: Connection, task: str, name: str) -> None:
    """Append the issues that the declared table `name` does not hold yet."""
    newest = scalar(con, f"select max(issue_id) from {name}") or ""
    paths = [issue.path for issue in predictions.issues(home, task) if issue.issue_id > newest]
    if not paths:
        return
    store.require_known_format(paths[-1], int(pq.read_metadata(paths[-1]).metadata[b"format"]))
    rows = f"from read_parquet({parquet_list(paths)}, union_by_name = true)"
    columns = tables.select_declared(declarations.tables()[name], con.sql(rows).columns)
    con.execute(f"insert into {name} select {columns} {rows}")
