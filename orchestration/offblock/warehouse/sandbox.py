"""Runs dbt's compiled SQL in a throwaway database that sees only facts and reference tables.

Backtests, rescoring and the leak audit all get their features this way, so they run the very
SQL that dbt runs for training.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import date, datetime
from tempfile import TemporaryDirectory

from offblock.base import settings
from offblock.base.home import Home
from offblock.warehouse import dbt, declarations, tables
from offblock.warehouse.connection import Connection, connect, literal, records


class Sandbox:
    """The work file is attached read-only as `stored`. Tables made here vanish on exit."""

    def __init__(self, home: Home, con: Connection) -> None:
        self.home = home
        self.con = con
        self._visible = [
            f"{row['schema_name']}.{row['table_name']}"
            for row in records(
                con,
                """select schema_name, table_name from duckdb_tables()
                where database_name = 'stored' and (schema_name = 'reference'
                    or (schema_name = 'facts' and starts_with(table_name, 'fct_')))""",
            )
        ]
        for schema in ("control", "facts", "features", "marts", "reference"):
            con.execute(f"create schema {schema}")
        self.travel(None)

    def travel(self, cutoff: datetime | None) -> None:
        """Hide every fact that became known after `cutoff`; with None, show them all."""
        for name in self._visible:
            is_cut = cutoff and name.startswith("facts.")
            where = f"where known_at <= {literal(cutoff)}::timestamptz" if is_cut else ""
            self.con.execute(f"create or replace view {name} as from stored.{name} {where}")

    def set_as_of(self, as_of: datetime) -> None:
        tables.write(self.con, "control.run", [{"as_of": as_of}])

    def set_days(self, domain: str, days: Iterable[date]) -> None:
        """Choose the days that the models of a domain build."""
        tables.write(self.con, "control.stale_days", [{"domain": domain, "day": d} for d in days])

    def build(self, *targets: str, given: Collection[str] = ()) -> None:
        """Build the models named `schema.name` and those they read, except tables in `given`."""
        steps = self._steps(targets, given)
        sql = dbt.compiled(self.home, [model.name for model in steps])
        for model in steps:
            self.con.execute(f"create or replace table {model.qualified} as {sql[model.name]}")

    def _steps(self, targets: Collection[str], given: Collection[str]) -> list[dbt.Model]:
        models = dbt.models(self.home)
        ordered: dict[str, dbt.Model] = {}

        def visit(name: str) -> None:
            if name not in ordered and name not in given:
                for parent in models[name].parents:
                    if parent in models and (parent.startswith("features.") or _has_cutoff(parent)):
                        visit(parent)
                ordered[name] = models[name]

        for target in targets:
            visit(target)
        return list(ordered.values())


def _has_cutoff(name: str) -> bool:
    table = declarations.tables().get(name)
    return bool(table and table.requests)


@contextmanager
def sandbox(home: Home) -> Iterator[Sandbox]:
    """The caller holds the writer lock, and has no connection to the work file open."""
    limit = settings.load(home).memory_limit
    with (
        TemporaryDirectory(".tmp", ".spill.", home.warehouse) as spill,
        connect(memory_limit=limit, temp_directory=spill) as con,
    ):
        con.execute(f"attach {literal(home.work_file)} as stored (read_only)")
        con.execute("attach ':memory:' as work; use work")
        yield Sandbox(home, con)
