"""The Dagster definitions, and the only package that imports Dagster. It holds no domain logic."""
