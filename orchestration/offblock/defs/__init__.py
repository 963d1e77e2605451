"""The Dagster definitions, and the only package that imports Dagster. It holds no domain logic."""

# skops looks for each of SciPy's functions in every module imported before this one. Ahead of
# Dagster, dbt and Great Expectations, that search is two seconds shorter.
import scipy.special  # noqa: F401
