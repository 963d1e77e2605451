"""The monitors' statistics. Each takes a frame with a row per period, and returns *readings*.

Readings have the same index, and the columns `sample_rows`, `observed`, `expected`, `deviation`,
`is_alerting` and `since_date`. A reading depends on no later period.
"""
