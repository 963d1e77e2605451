sources:
  - name: marts
    tables:
      - name: check_results
        description: How the published build did on each contract rule, dbt test and leak audit.
        config:
          meta:
            written_by: check
        columns:
          - name: task
            data_type: varchar
            description: The task.
            config: {meta: {role: key}}
          - name: mart
            data_type: varchar
            description: The table checked.
            config: {meta: {role: key}}
          - name: contract
            data_type: varchar
            description: Grain, label, availability, leak_audit or dbt_test.
            config: {meta: {role: key}}
          - name: rule
            data_type: varchar
            description: What must hold.
            config: {meta: {role: key}}
          - name: status
            data_type: varchar
            description: Passed or warned. A build that fails is not published.
          - name: detail
            data_type: varchar
            description: The rows behind a warning, or the size of an audit.
          - name: checked_at
            data_type: timestamptz
            description: The as-of time of the run.

      - name: availability_audit
        description: Every published column, when it becomes known, and whether a model may read it.
        config:
          meta:
            written_by: check
        columns:
          - name: task
            data_type: varchar
            description: The task.
            config: {meta: {role: key}}
          - name: mart
            data_type: varchar
            description: The table.
            config: {meta: {role: key}}
          - name: column_name
            data_type: varchar
            description: The column.
            config: {meta: {role: key}}
          - name: role
            data_type: varchar
            description: Key, feature, label, outcome or detail.
          - name: known_when
            data_type: varchar
            description: When its value becomes known.
          - name: is_kept
            data_type: boolean
            description: Whether it is a model input.
          - name: reason
            data_type: varchar
            description: Why it is kept or dropped.
          - name: description
            data_type: varchar
            description: What it holds.
