"""The disposable DuckDB warehouse: built privately, checked, then published by atomic rename."""
