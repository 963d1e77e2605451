"""The Dagster wiring. It holds no domain logic: each asset calls a step of the pipeline."""
