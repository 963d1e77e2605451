"""The leak audit: travel back to a cutoff, rebuild the features, and require the same values.

It trusts no feature SQL. The later facts are not filtered out by the query under test: they are
absent from the database that it runs in.
"""

from collections.abc import Iterator
from datetime import datetime

import duckdb

from offblock.base import clock
from offblock.warehouse.connection import Connection, literal, records, scalar
from offblock.warehouse.run import Run
from offblock.warehouse.sandbox import Sandbox, SandboxError, sandbox
from offblock_expectations.declarations import Table
from offblock_expectations.findings import Finding, show_rows

CONTRACT = "leak_audit"
RULE = "The features equal those rebuilt from only the facts known at the cutoff"
SUBJECTS_PER_CUTOFF = 1500
SHOWN_ROWS = 3


def audit(run: Run, task: str, cutoffs: int) -> list[Finding]:
    """Audit each feature mart of a task at a sample of its cutoffs, drawn afresh each as-of."""
    findings: list[Finding] = []
    marts = run.project.feature_marts(task)
    for requests in sorted({str(table.requests) for table in marts}):
        group = [table for table in marts if table.requests == requests]
        try:
            with sandbox(run) as box:
                findings += _audit(box, f"features.{requests}", group, cutoffs, run.as_of)
        except (duckdb.Error, SandboxError) as error:
            detail = f"{error}\nFeature models may read only fct_ tables and reference tables."
            findings += [
                Finding(t.name, CONTRACT, RULE, "crashed", detail, file=t.file) for t in group
            ]
    return findings


def _audit(
    box: Sandbox, requests: str, marts: list[Table], count: int, as_of: datetime
) -> Iterator[Finding]:
    con, targets = box.con, [table.qualified for table in marts]
    cutoffs = _sample(con, requests, marts[0], count, as_of)
    faults: dict[Table, list[str]] = {table: [] for table in marts}
    if cutoffs:
        # All cutoffs at once, as in training, so that one row cannot borrow from a later one.
        con.execute(f"create or replace table {requests} as from asked")
        box.build(*targets, given=[requests])
        for table in marts:
            con.execute(f"create table full_{table.name} as from {table.qualified}")
    for cutoff in cutoffs:
        at_cutoff = f"where cutoff_at = {literal(cutoff)}"
        box.travel(cutoff)
        con.execute(f"create or replace table {requests} as from asked {at_cutoff}")
        box.build(*targets, given=[requests])
        for table in marts:
            full = f"(from full_{table.name} {at_cutoff})"
            stored = f"(from stored.{table.qualified} natural semi join asked {at_cutoff})"
            differences = _differences(con, table, "the full history", full, "full")
            differences = differences or _differences(con, table, "the stored mart", stored, "left")
            faults[table] += [f"At {clock.iso(cutoff)}, {text}" for text in differences]
    passed = f"{scalar(con, 'select count(*) from asked'):,} subjects at {len(cutoffs)} cutoffs"
    for table, found in faults.items():
        detail = "\n".join(found) or passed
        yield Finding(
            table.name, CONTRACT, RULE, "failed" if found else "passed", detail, file=table.file
        )


def _sample(
    con: Connection, requests: str, mart: Table, count: int, as_of: datetime
) -> list[datetime]:
    """Fill `asked`. At each cutoff it holds the mart's own subjects, then those next in time."""
    columns = con.sql(f"from stored.{requests}").columns
    subject = ", ".join(name for name in columns if name != "cutoff_at")
    stored = f"stored.{mart.qualified}"
    # Only a cutoff with facts after it can show a leak, so the latest one is drawn last.
    drawn = con.execute(
        f"""select cutoff_at from (select distinct cutoff_at from {stored})
        order by cutoff_at = max(cutoff_at) over (), md5(concat(cutoff_at, ?)) limit ?""",
        [clock.iso(as_of), count],
    ).fetchall()
    con.execute(f"create table asked as select {subject}, cutoff_at from {stored} limit 0")
    for (cutoff,) in drawn:
        con.execute(
            f"""insert into asked select {subject}, $1 from {stored}
            where cutoff_at >= $1 and cutoff_at < $1 + interval 1 day
            group by {subject} order by min(cutoff_at), {subject} limit {SUBJECTS_PER_CUTOFF}""",
            [cutoff],
        )
    return sorted(cutoff for (cutoff,) in drawn)


def _differences(con: Connection, table: Table, title: str, actual: str, join: str) -> list[str]:
    """How rows built from the full history differ from the sandbox's, column by column."""
    keys = ", ".join(table.named("key"))
    pairs = f"""from (select *, true as is_there from {actual}) as a
        {join} join (select *, true as is_there from {table.qualified}) as b using ({keys})"""
    present = con.sql(f"from {table.qualified}").columns
    names = [name for name in present if name not in table.named("key")]
    differs = {"is_there": "a.is_there is distinct from b.is_there"} | {
        name: f'a.is_there and b.is_there and a."{name}" is distinct from b."{name}"'
        for name in names
    }
    counters = ", ".join(f'count_if({when}) as "{name}"' for name, when in differs.items())
    found = []
    for name, count in records(con, f"select {counters} {pairs}")[0].items():
        if count:
            rows = records(
                con,
                f"""select {keys}, a."{name}" as with_full_history, b."{name}" as known_at_cutoff
                {pairs} where {differs[name]} order by all limit {SHOWN_ROWS}""",
            )
            what = "the set of rows" if name == "is_there" else f"column {name}"
            heading = f"{what} differs in {count:,} rows between {title} and the cutoff:"
            found.append(f"{heading}\n{show_rows(rows)}")
    return found
