name: offblock
profile: offblock
require-dbt-version: ">=1.11.0"

flags:
  send_anonymous_usage_stats: false

# A model lives in models/<schema>/<task>/. No model takes a variable or reads the clock: the
# as-of time and the days to rebuild come from the `control` tables.
models:
  offblock:
    +materialized: table
    staging:
      +schema: staging
      +materialized: view
    facts:
      +schema: facts
    features:
      +schema: features
    marts:
      +schema: marts
