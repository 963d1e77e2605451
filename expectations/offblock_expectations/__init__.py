"""Data contracts: Great Expectations suites generated from the dbt YAML, run inside DuckDB."""
