sources:
  - name: marts
    tables:
      - name: builds
        description: How each task last fared, and which of its builds is published.
        config:
          meta:
            written_by: publish
        columns:
          - name: task
            data_type: varchar
            description: The task. Flights and weather belong to core.
            config: {meta: {role: key}}
          - name: status
            data_type: varchar
            description: >
              Published, degraded, skipped for lack of data, or failed. A failed task keeps its last
              good version, and this status until it next succeeds.
          - name: note
            data_type: varchar
            description: What the task had to say, or why it was skipped or failed.
          - name: status_as_of_at
            data_type: timestamptz
            description: The as-of time of the run that gave this status.
          - name: as_of_at
            data_type: timestamptz
            description: The time up to which the published marts know the facts.
          - name: built_at
            data_type: timestamptz
            description: When they were published, by the wall clock.
          - name: build_id
            data_type: varchar
            description: The run that built them.
          - name: last_load_id
            data_type: integer
            description: The newest load that the run saw.
          - name: code_version
            data_type: varchar
            description: Hash of the code that built them.
          - name: scores_id
            data_type: varchar
            description: The run that issued the published scores.
          - name: scores_as_of_at
            data_type: timestamptz
            description: The as-of time of that run.
