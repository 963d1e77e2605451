"""Runs the contracts inside DuckDB through Great Expectations, and renders Data Docs."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import duckdb
import great_expectations as gx
from great_expectations.data_context.types.base import (
    DataContextConfig,
    InMemoryStoreBackendDefaults,
    ProgressBarsConfig,
)

from offblock_expectations import dialect
from offblock_expectations.declarations import Table
from offblock_expectations.findings import Finding, Status, show_rows
from offblock_expectations.suites import Rule, rules_of


def validate(
    connection: duckdb.DuckDBPyConnection,
    queries: Mapping[Table, str],
    docs_folder: Path | None = None,
) -> list[Finding]:
    """Check each table's contracts on the rows that its query selects."""
    context = gx.get_context(
        mode="ephemeral",
        project_config=DataContextConfig(
            store_backend_defaults=InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
            progress_bars=ProgressBarsConfig(globally=False),
            analytics_enabled=False,
        ),
    )
    source = context.data_sources.add_sql(
        "warehouse",
        connection_string=dialect.URL,
        kwargs={"creator": lambda: dialect.Borrowed(connection)},
    )
    findings = []
    for table, query in queries.items():
        try:
            # A table asset on a view is pushed down. A query asset would be fetched whole.
            connection.execute(f'create or replace temp view "{table.name}" as {query}')
            findings += _validate_table(context, source, table)
        except Exception as error:
            findings += [_crash(table, rule, str(error)) for rule in rules_of(table)]
        finally:
            connection.execute(f'drop view if exists temp."{table.name}"')
    if docs_folder:
        backend = {"class_name": "TupleFilesystemStoreBackend", "base_directory": str(docs_folder)}
        site = {"class_name": "SiteBuilder", "store_backend": backend, "show_how_to_buttons": False}
        context.add_data_docs_site("contracts", site)
        context.build_data_docs()
    return findings


def _validate_table(context: Any, source: Any, table: Table) -> list[Finding]:
    rules = {rule.description: rule for rule in rules_of(table)}
    suite = gx.ExpectationSuite(table.name, [rule.expectation() for rule in rules.values()])
    asset = source.add_table_asset(table.name, table_name=table.name)
    definition = gx.ValidationDefinition(
        name=table.name,
        data=asset.add_batch_definition_whole_table("unpublished rows"),
        suite=context.suites.add(suite),
    )
    results = context.validation_definitions.add(definition).run(result_format="COMPLETE").results
    return [_finding(table, rules[r.expectation_config.description], r) for r in results]


def _finding(table: Table, rule: Rule, result: Any) -> Finding:
    if result.success:
        return Finding(table.name, rule.contract, rule.description, "passed")
    rows = result.result.get("details", {}).get("unexpected_rows")
    if not rows:
        # Great Expectations reports a driver error as one more failed expectation.
        raised = [result.exception_info, *result.exception_info.values()]
        messages = (e.get("exception_message") for e in raised if hasattr(e, "get"))
        return _crash(table, rule, next(filter(None, messages), "no result"))
    status: Status = "warned" if rule.warn_only else "failed"
    return Finding(table.name, rule.contract, rule.description, status, show_rows(rows))


def _crash(table: Table, rule: Rule, message: str) -> Finding:
    return Finding(table.name, rule.contract, rule.description, "crashed", message)
