"""Where each column's values come from, read from dbt's compiled SQL."""
