offblock:
  target: work
  outputs:
    work:
      type: duckdb
      path: "{{ env_var('OFFBLOCK_WORK_FILE') }}"
      # Two models at once would share the memory limit, and can exhaust it.
      threads: 1
      # Otherwise dbt would hold the file's lock after it has returned.
      keep_open: false
      # As in warehouse/connection.py. DuckDB shares an open file only under equal options.
      config_options:
        autoinstall_known_extensions: false
      settings:
        TimeZone: UTC
        # It buffers a whole table to save a second scan, which costs more than the scan.
        disabled_optimizers: common_subplan
        memory_limit: "{{ env_var('OFFBLOCK_MEMORY_LIMIT', '2.5GB') }}"
    # Never opened. dbt parses anew when a target changes, so all homes parse under this one.
    parse:
      type: duckdb
      path: work.duckdb
