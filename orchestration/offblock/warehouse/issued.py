"""Mirrors a task's issued predictions into a table of the work file."""

from offblock.base.home import Home
from offblock.records import predictions
from offblock.warehouse import days, declarations, tables
from offblock.warehouse.batches import parquet_list
from offblock.warehouse.connection import Connection, scalar


def sync(home: Home, con: Connection, task: str, name: str) -> None:
    """Append the issues that the declared table `name` does not hold yet."""
    newest = scalar(con, f"select max(issue_id) from {name}") or ""
    issues = predictions.issues(home, task, after=newest)
    if not issues:
        return
    for issue in issues:
        issue.notes()  # It raises for a damaged file, or one of a later format.
    paths = [issue.path for issue in issues]
    rows = f"from read_parquet({parquet_list(paths)}, union_by_name = true)"
    table = declarations.tables()[name]
    columns = tables.select_declared(table, con.sql(rows).columns)
    if table.by_day:
        # The versions go first: if the rows then fail to, the next sync brings both again.
        touched = con.execute(
            f"select {table.by_day.column}::date, max(issue_id) {rows} group by 1"
        )
        changed = dict(touched.fetchall())
        days.record(con, name, changed, changed)
    con.execute(f"insert into {name} select {columns} {rows}")
