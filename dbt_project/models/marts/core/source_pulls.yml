models:
  - name: source_pulls
    description: One row per attempt to get something from a source.
    config:
      meta:
        by_day: {domain: flights_as_of, column: pull_date}
    columns:
      - name: pull_id
        data_type: varchar
        description: Name of the file that holds its replies.
        config: {meta: {role: key}}
      - name: is_simulated
        data_type: boolean
        description: Whether a simulator answered.
        config: {meta: {role: key}}
      - name: pull_date
        data_type: date
        description: Local date at the airport.
        config: {meta: {required: true}}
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
        description: How it ended. All but a complete one are tried again.
        config: {meta: {values: [complete, partial, not_ready, failed, refused, interrupted]}}
      - name: note
        data_type: varchar
        description: Why it is not complete.
      - name: replies
        data_type: integer
        description: Replies stored.
      - name: gap_from_at
        data_type: timestamptz
        description: Start of the gap in collection that this pull ended.
