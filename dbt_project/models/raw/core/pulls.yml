sources:
  - name: raw
    tables:
      - name: pulls
        description: Every attempt to get something from a source, whether or not it worked.
        config:
          meta:
            by_day: {domain: flights, column: started_at, reach: flight_reach_days}
        columns:
          - name: pull_id
            data_type: varchar
            description: Name of the file that holds its replies.
          - name: source
            data_type: varchar
            description: The source, as named in the settings.
          - name: airport
            data_type: varchar
            description: IATA code.
          - name: subject
            data_type: varchar
            description: What was asked for.
          - name: started_at
            data_type: timestamptz
            description: When it began.
          - name: finished_at
            data_type: timestamptz
            description: When it ended, or was last heard of.
          - name: outcome
            data_type: varchar
            description: How it ended.
          - name: note
            data_type: varchar
            description: Why it is not complete.
          - name: replies
            data_type: integer
            description: Replies stored.
          - name: gap_from_at
            data_type: timestamptz
            description: Start of the gap in collection that this pull ended.
          - name: problem
            data_type: varchar
            description: Why the row is set aside. Null for a usable row.
          - name: row_text
            data_type: varchar
            description: The row as it was read, if it is set aside.
          - name: batch_id
            data_type: varchar
            description: The load or pull that brought the row.
          - name: loaded_at
            data_type: timestamptz
            description: When it was loaded.
          - name: is_simulated
            data_type: boolean
            description: Whether a simulator made it.
