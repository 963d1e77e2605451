# Read by `dagster dev` when DAGSTER_HOME is unset.
telemetry:
  enabled: false
sensors:
  use_threads: true
