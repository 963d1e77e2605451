offblock:
  target: work
  outputs:
    work:
      type: duckdb
      path: "{{ env_var('OFFBLOCK_WORK_FILE') }}"
      threads: 2
      config_options:
        autoinstall_known_extensions: false
      settings:
        TimeZone: UTC
        memory_limit: "{{ env_var('OFFBLOCK_MEMORY_LIMIT', '2.5GB') }}"
