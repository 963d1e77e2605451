sources:
  - name: control
    tables:
      - name: run
        description: One row, which tells the models what time it is.
        columns:
          - name: as_of
            data_type: timestamptz
            description: Facts known after this are not seen.

      - name: layout
        description: One row, which says how the tables that Python writes are laid out.
        columns:
          - name: version
            data_type: varchar
            description: Hash of their columns.

      - name: day_versions
        description: The version that each day of each domain should have.
        columns:
          - name: domain
            data_type: varchar
            description: A set of tables whose days are built from the same inputs.
          - name: day
            data_type: date
            description: The day.
          - name: version
            data_type: varchar
            description: Hash of the data that the day is built from.

      - name: built_days
        description: The version that each day of each growing table has.
        columns:
          - name: name
            data_type: varchar
            description: The table, with its schema.
          - name: day
            data_type: date
            description: The day.
          - name: version
            data_type: varchar
            description: As in day_versions. Empty if the day must be built again.

      - name: stale_days
        description: The days that dbt is rebuilding, or last rebuilt.
        columns:
          - name: domain
            data_type: varchar
            description: A set of tables whose days are built from the same inputs.
          - name: day
            data_type: date
            description: The day.

      - name: versions
        description: What each table was built from.
        columns:
          - name: name
            data_type: varchar
            description: The table, with its schema.
          - name: code
            data_type: varchar
            description: Hash of its SQL and of all the code upstream of it.
          - name: version
            data_type: varchar
            description: Hash of that and of its inputs. Empty if it must be built again.
          - name: row_count
            data_type: bigint
            description: Its rows.

      - name: steps
        description: The steps that the content of the work file has passed.
        columns:
          - name: task
            data_type: varchar
            description: The task.
          - name: step
            data_type: varchar
            description: The step.
          - name: version
            data_type: varchar
            description: Hash of the tables that it read. It counts only while they are the same.
          - name: as_of
            data_type: timestamptz
            description: The as-of time of its run.
          - name: status
            data_type: varchar
            description: The status to publish its result under.
          - name: note
            data_type: varchar
            description: What it had to say.

      - name: parts
        description: The parsed files behind the raw tables.
        columns:
          - name: raw_table
            data_type: varchar
            description: The table that it feeds, with its schema.
          - name: batch_id
            data_type: varchar
            description: The load or pull.
          - name: path
            data_type: varchar
            description: The file, within the home.
          - name: loaded_at
            data_type: timestamptz
            description: When it was loaded.
          - name: is_live
            data_type: boolean
            description: Whether its facts became known on receipt.
          - name: days
            data_type: date[]
            description: The days that its rows fall on.
