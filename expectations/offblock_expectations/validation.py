"""Runs the contracts inside DuckDB through Great Expectations, and renders Data Docs."""

from collections.abc import Mapping
from typing import Any

import duckdb
import great_expectations as gx
from great_expectations.data_context.types.base import (
    DataContextConfig,
    InMemoryStoreBackendDefaults,
    ProgressBarsConfig,
)

from offblock_expectations import dialect
from offblock_expectations.data_docs import Site
from offblock_expectations.declarations import Table
from offblock_expectations.findings import Finding, show_rows
from offblock_expectations.suites import SHOWN_ROWS, Rule, rules_of


def validate(
    connection: duckdb.DuckDBPyConnection,
    queries: Mapping[Table, str],
    docs: Site | None = None,
) -> list[Finding]:
    """Check each table's contracts on the rows that its query selects."""
    context = _context(docs)
    if docs:
        docs.drop_results(context)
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
            findings += _validate_table(connection, source, table, context if docs else None)
        except Exception as error:
            findings += [rule.finding(table, "crashed", str(error)) for rule in rules_of(table)]
        finally:
            connection.execute(f'drop view if exists temp."{table.name}"')
    if docs:
        docs.render(context)
    return findings


def _context(docs: Site | None) -> Any:
    backends = InMemoryStoreBackendDefaults(init_temp_docs_sites=False)
    if docs:
        for name in backends.expectations_store_name, backends.validation_results_store_name:
            backends.stores[name]["store_backend"] = docs.store_backend(name)
    config = DataContextConfig(
        store_backend_defaults=backends,
        progress_bars=ProgressBarsConfig(globally=False),
        analytics_enabled=False,
    )
    return gx.get_context(mode="ephemeral", project_config=config)


def _validate_table(
    connection: duckdb.DuckDBPyConnection, source: Any, table: Table, docs_context: Any
) -> list[Finding]:
    """Observed values take queries of their own, so they are kept only for Data Docs."""
    every = rules_of(table)
    rules = {rule.description: rule for rule in every if _applies(connection, table, rule)}
    suite = gx.ExpectationSuite(table.name, [rule.expectation() for rule in rules.values()])
    asset = source.add_table_asset(table.name, table_name=table.name)
    rows = asset.add_batch_definition_whole_table("unpublished rows")
    if docs_context:
        suite = docs_context.suites.add(suite)
        definition = gx.ValidationDefinition(name=table.name, data=rows, suite=suite)
        outcome = docs_context.validation_definitions.add(definition).run(result_format="BASIC")
    else:
        outcome = rows.get_batch().validate(suite, result_format="BOOLEAN_ONLY")
    failed = {each.expectation_config.description for each in outcome.results if not each.success}
    return [
        _explain(table, rule, rows) if rule.description in failed else rule.finding(table, "passed")
        for rule in every
    ]


def _applies(connection: duckdb.DuckDBPyConnection, table: Table, rule: Rule) -> bool:
    if not rule.fewest_values:
        return True
    query = f'select count("{rule.arguments["column"]}") from "{table.name}"'
    return bool(connection.execute(query).fetchall()[0][0] >= rule.fewest_values)


def _explain(table: Table, rule: Rule, rows: Any) -> Finding:
    """Run a failed rule by itself, for its offending rows.

    Rules are evaluated together, so one that cannot run also fails others that hold.
    """
    wanted = {
        "result_format": "COMPLETE" if rule.kind == "UnexpectedRowsExpectation" else "SUMMARY",
        "partial_unexpected_count": SHOWN_ROWS,
        "unexpected_index_column_names": table.named("key"),
    }
    try:
        result = rows.get_batch().validate(rule.expectation(), result_format=wanted)
    except Exception as error:
        return rule.finding(table, "crashed", str(error))
    if result.success:
        return rule.finding(table, "passed")
    if not result.result:
        # Great Expectations reports a driver error as one more failed expectation.
        raised = [result.exception_info, *result.exception_info.values()]
        messages = (e.get("exception_message") for e in raised if hasattr(e, "get"))
        return rule.finding(table, "crashed", next(filter(None, messages), "no result"))
    return rule.finding(table, "warned" if rule.warn_only else "failed", _observed(result.result))


def _observed(result: Mapping[str, Any]) -> str:
    details = result.get("details", {})
    if "unexpected_rows" in details:
        return show_rows(details["unexpected_rows"])
    if "mismatched" in details:
        return "; ".join(
            f"{how}: {', '.join(names)}" for how, names in details["mismatched"].items()
        )
    if "unexpected_count" in result:
        share = f"{result['unexpected_count']:,} of {result['element_count']:,} rows"
        return f"{share}\n{show_rows(result.get('partial_unexpected_index_list') or [])}"
    return f"{result['observed_value']:.3g}"
