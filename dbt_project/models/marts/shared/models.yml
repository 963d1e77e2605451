sources:
  - name: marts
    tables:
      - name: model_versions
        description: One row per trained model.
        config:
          meta:
            written_by: publish
        columns:
          - name: task
            data_type: varchar
            description: The task.
            config: {meta: {role: key}}
          - name: scope
            data_type: varchar
            description: What the model is for, such as an airport.
            config: {meta: {role: key}}
          - name: version
            data_type: varchar
            description: Its name in predictions and decisions.
            config: {meta: {role: key}}
          - name: recipe
            data_type: varchar
            description: The kind of model.
          - name: is_champion
            data_type: boolean
            description: Whether it is the one in use.
          - name: trained_at
            data_type: timestamptz
            description: The as-of time of the run that trained it.
          - name: first_date
            data_type: date
            description: First day of its training data.
          - name: last_date
            data_type: date
            description: Last day of its training data.
          - name: training_rows
            data_type: bigint
            description: Labelled rows that it learned from.
          - name: features
            data_type: varchar[]
            description: Its inputs.
          - name: settings
            data_type: varchar
            description: Its parameters and seed, as JSON.
          - name: metrics
            data_type: varchar
            description: Its measured results, as JSON.
          - name: libraries
            data_type: varchar
            description: Library versions, as JSON.
          - name: is_simulated
            data_type: boolean
            description: Whether it learned from simulated data.

      - name: model_decisions
        description: One row per choice of champion, with its reason.
        config:
          meta:
            written_by: publish
        columns:
          - name: task
            data_type: varchar
            description: The task.
            config: {meta: {role: key}}
          - name: scope
            data_type: varchar
            description: What the model is for, such as an airport.
          - name: decision_id
            data_type: integer
            description: Serial number within the task.
            config: {meta: {role: key}}
          - name: decided_at
            data_type: timestamptz
            description: The as-of time of the run.
          - name: action
            data_type: varchar
            description: What was done.
          - name: version
            data_type: varchar
            description: The champion afterwards.
          - name: previous_version
            data_type: varchar
            description: The champion before.
          - name: reason
            data_type: varchar
            description: Why.
