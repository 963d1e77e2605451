"""Runs contracts, except on rows that have just passed the very same rules.

A pass leaves an empty file, named by a fingerprint of the rules, the columns and every value.
"""

from collections.abc import Mapping
from pathlib import Path

import duckdb

from offblock.base import code_version, store
from offblock.base.home import Home
from offblock.warehouse.connection import Connection
from offblock_expectations.data_docs import Site
from offblock_expectations.declarations import Table
from offblock_expectations.findings import Finding
from offblock_expectations.suites import rules_of

NO_ROWS = (0, None)


def folder(home: Home) -> Path:
    return home.cache / "verdicts"


def validate(
    home: Home, con: Connection, queries: Mapping[Table, str], docs: Path | None = None
) -> list[Finding]:
    """Check the rows that each table's query selects, and with `docs`, render Data Docs there.

    A site has its own verdicts, only the last of each table, so it shows the results in force.
    """
    passes = {t: docs / ".verdicts" / t.name if docs else folder(home) for t in queries}
    prints = {table: _fingerprints(con, table, query) for table, query in queries.items()}
    kept = [t for t in queries if prints[t] and (passes[t] / prints[t][0]).exists()]
    found = [rule.finding(table, "passed") for table in kept for rule in rules_of(table)]
    if due := {table: query for table, query in queries.items() if table not in kept}:
        from offblock_expectations import validation

        site = None
        if docs:
            site = Site(docs, [table.name for table in kept])
            for path in set(docs.glob(".verdicts/*")) - {passes[table] for table in kept}:
                store.remove(path)
        found += validation.validate(con, due, site)
    for table in queries:
        if all(finding.status == "passed" for finding in found if finding.mart == table.name):
            passes[table].mkdir(parents=True, exist_ok=True)
            for name in prints[table]:
                (passes[table] / name).touch()
    return found


def _fingerprints(con: Connection, table: Table, query: str) -> list[str]:
    """That of these rows, then that of no rows, since no rule asks that there be any.

    Rows that cannot be read have none, and it is for the contracts to report why.
    """
    summed = f"select count(*), sum(hash(hash(whole_row))) from ({query}) as whole_row"
    try:
        columns = con.execute(f"describe {query}").fetchall()
        (rows,) = con.execute(summed).fetchall()
    except duckdb.Error:
        return []
    rules = code_version.of_contracts(), table.name, rules_of(table), [c[:2] for c in columns]
    return [code_version.digest(*rules, each) for each in (rows, NO_ROWS)]
