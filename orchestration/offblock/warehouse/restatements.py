"""Keeps only what each export changes, for the raw tables that exports state again and again.

Each batch is compared once with what the batches before it last said. After a retraction, those
that followed it are compared anew, so the rows kept depend on the records alone.
"""

from collections.abc import Mapping, Sequence
from datetime import date
from itertools import pairwise
from pathlib import Path

from offblock.warehouse import declarations, tables
from offblock.warehouse.batches import Batch, parquet_list
from offblock.warehouse.connection import Connection, literal, scalar
from offblock_expectations.declarations import Restated, Table

Files = Mapping[Batch, list[Path]]
STAMPS = ("batch_id", "loaded_at")


def sync(con: Connection, files: Mapping[str, Files], wanted: Sequence[Table]) -> None:
    """Point each wanted restated table's view at its changes. `files` is by raw table."""
    if not any(table.restated for table in wanted):
        return
    _create_logs(con)
    restated = [(table, table.restated) for table in declarations.raw_tables() if table.restated]
    days = _export_days(con, restated, files)
    for table, rule in (each for each in restated if each[0] in wanted):
        own = sorted(files[table.name], key=lambda batch: batch.loaded_at)
        con.execute(
            f"""create table if not exists restated.{table.name} as
            select {tables.select_declared(table)}, null::hugeint as checksum limit 0;
            create or replace view {table.qualified} as
            select * exclude (checksum) from restated.{table.name}"""
        )
        since = _run_starts(own, days if rule.dated_by else dict.fromkeys(own, date.max))
        for batch in own[_rewind(con, table, since) :]:
            stated = usable_rows(files[table.name][batch])
            if batch != since[batch]:
                before = usable_rows(files[table.name][own[own.index(batch) - 1]])
                stated = _on_changed_days(con, table, rule, stated, before)
            _keep_changes(con, table, rule, batch, stated, since[batch])


def forget(con: Connection, table: Table) -> None:
    """Have every batch compared again, after a change of parser."""
    _create_logs(con)
    for log in "shown", "compared":
        con.execute(f"delete from restated.{log} where raw_table = ?", [table.name])
    con.execute(f"drop table if exists restated.{table.name}")


def _create_logs(con: Connection) -> None:
    con.execute(
        """create schema if not exists restated;
        create table if not exists restated.shown (raw_table text, batch_id text, day date);
        create table if not exists restated.compared (
            raw_table text, batch_id text, loaded_at timestamptz, since_id text)"""
    )


def usable_rows(paths: list[Path]) -> str:
    return f"from read_parquet({parquet_list(paths)}) where problem is null"


def _export_days(
    con: Connection, restated: list[tuple[Table, Restated]], files: Mapping[str, Files]
) -> dict[Batch, date]:
    """The newest day that each batch shows. One that shows none follows all before it."""
    noted = {(name, id_): day for name, id_, day in con.execute("from restated.shown").fetchall()}
    shown: dict[Batch, date] = {}
    for table, rule in restated:
        for batch, paths in files[table.name].items():
            if (key := (table.name, batch.batch_id)) not in noted:
                noted[key] = scalar(con, f"select max({rule.shows}) {usable_rows(paths)}")
                con.execute("insert into restated.shown values (?, ?, ?)", [*key, noted[key]])
            shown[batch] = max(shown.get(batch, date.min), noted[key] or date.min)
    newest = date.min
    for batch in sorted(shown, key=lambda batch: batch.loaded_at):
        newest = max(newest, shown[batch])
        if shown[batch] == date.min:
            shown[batch] = newest
    return shown


def _run_starts(own: list[Batch], days: Mapping[Batch, date]) -> dict[Batch, Batch]:
    """Where each batch's run begins. Batches of a run follow one another both as loaded and by
    their days, so an export that was loaded late is never hidden by one made after it."""
    by_day = set(pairwise(sorted(own, key=days.__getitem__)))
    starts = {batch: batch for batch in own}
    for earlier, batch in pairwise(own):
        if (earlier, batch) in by_day and days[earlier] > date.min:
            starts[batch] = starts[earlier]
    return starts


def _rewind(con: Connection, table: Table, since: Mapping[Batch, Batch]) -> int:
    """Drop the first batch whose place has changed, and all after it. Returns how many stay."""
    query = """select batch_id, since_id from restated.compared
        where raw_table = ? order by loaded_at"""
    done = con.execute(query, [table.name]).fetchall()
    wanted = [(batch.batch_id, start.batch_id) for batch, start in since.items()]
    count = 0
    while count < min(len(done), len(wanted)) and done[count] == wanted[count]:
        count += 1
    if gone := [batch_id for batch_id, _ in done[count:]]:
        con.execute("begin")
        con.execute(f"delete from restated.{table.name} where batch_id in ?", [gone])
        query = "delete from restated.compared where raw_table = ? and batch_id in ?"
        con.execute(query, [table.name, gone])
        con.execute("commit")
    return count


def _checksums(table: Table, rule: Restated, key: str, rows: str) -> str:
    content = ", ".join(name for name in table.column_names if name not in (*STAMPS, rule.dated_by))
    measures = f"sum(hash({content})) as checksum, max({rule.shows}) as day"
    return f"select {key}, {measures} {rows} group by all"


def _on_changed_days(con: Connection, table: Table, rule: Restated, rows: str, before: str) -> str:
    """Those of the rows that are worth comparing one by one: of the days that differ from the batch
    before, and of the day that dates the export."""
    day = rule.key[0]
    days = con.execute(
        f"""with stated as ({_checksums(table, rule, day, rows)})
        select {day} from stated
        anti join ({_checksums(table, rule, day, before)}) using ({day}, checksum)
        union (select {day} from stated order by day desc nulls last, {day} desc limit 1)"""
    ).fetchall()
    return f"{rows} and {day} in ({', '.join(['null', *(literal(each) for (each,) in days)])})"


def _keep_changes(
    con: Connection, table: Table, rule: Restated, batch: Batch, rows: str, since: Batch
) -> None:
    """A subject that shows the batch's newest day is kept as well, as the export is dated by it."""
    key = ", ".join(rule.key)
    con.execute("begin")
    con.execute(
        f"""insert into restated.{table.name} by name
        with stated as ({_checksums(table, rule, key, rows)}), known as (
            select {key}, arg_max(checksum, loaded_at) as checksum from restated.{table.name}
            where loaded_at >= ? and {rule.key[0]} in (select {rule.key[0]} from stated)
            group by all
        ), changed as (
            select {key}, checksum from stated anti join known using ({key}, checksum)
            union (
                select {key}, checksum from stated
                order by day desc nulls last, {rule.key[0]} desc, {key} limit 1
            )
        )
        from ({rows}) join changed using ({key})""",
        [since.loaded_at],
    )
    row = [table.name, batch.batch_id, batch.loaded_at, since.batch_id]
    con.execute("insert into restated.compared values (?, ?, ?, ?)", row)
    con.execute("commit")
