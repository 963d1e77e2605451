sources:
  - name: control
    tables:
      - name: run
        description: One row, which tells the models what time it is.
        columns:
          - name: as_of
            data_type: timestamptz
            description: Facts known after this are not seen.

      - name: code
        description: One row, which says what built the work file.
        columns:
          - name: code_version
            data_type: varchar
            description: Hash of the parsers, the SQL and their libraries.

      - name: day_versions
        description: The version of each day in each domain.
        columns:
          - name: domain
            data_type: varchar
            description: A set of tables that are rebuilt together.
          - name: day
            data_type: date
            description: The day.
          - name: version
            data_type: varchar
            description: Hash of all that the day is built from.

      - name: stale_days
        description: The days that the next build deletes and builds again.
        columns:
          - name: domain
            data_type: varchar
            description: A set of tables that are rebuilt together.
          - name: day
            data_type: date
            description: The day.

      - name: steps
        description: The steps that the present content of the work file has passed.
        columns:
          - name: task
            data_type: varchar
            description: The task.
          - name: step
            data_type: varchar
            description: The step.
          - name: note
            data_type: varchar
            description: What it had to say.
          - name: is_degraded
            data_type: boolean
            description: Whether its answer is incomplete.

      - name: parts
        description: The parsed files behind the raw tables.
        columns:
          - name: batch_id
            data_type: varchar
            description: The load or pull.
          - name: source
            data_type: varchar
            description: Where it came from.
          - name: raw_table
            data_type: varchar
            description: The table that it feeds.
          - name: loaded_at
            data_type: timestamptz
            description: When it was loaded.
          - name: is_simulated
            data_type: boolean
            description: Whether a simulator made it.
          - name: usable_rows
            data_type: bigint
            description: Rows taken in.
          - name: set_aside_rows
            data_type: bigint
            description: Rows kept aside with a reason.
          - name: first_date
            data_type: date
            description: Its earliest day.
          - name: last_date
            data_type: date
            description: Its latest day.
