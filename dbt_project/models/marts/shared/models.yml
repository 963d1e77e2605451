sources:
  - name: marts
    tables:
      - name: model_versions
        description: One row per stored model.
        config:
          meta:
            written_by: registry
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
          - name: kind
            data_type: varchar
            description: >
              Trained to serve, retrained as a challenger, fitted to run in shadow, or recalibrated
              from another version.
            config: {meta: {values: [trained, challenger, shadow, recalibrated]}}
          - name: is_champion
            data_type: boolean
            description: Whether it is the one in use.
          - name: is_in_shadow
            data_type: boolean
            description: Whether it stands for its recipe in the next contest.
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
            description: Its parameters, as JSON.
          - name: seed
            data_type: bigint
            description: Its random seed. Null if it draws nothing at random.
          - name: metrics
            data_type: varchar
            description: The results of each recipe in the latest contest, as JSON.
          - name: training_metrics
            data_type: varchar
            description: Its results on a sample of its own training rows, as JSON.
          - name: log_odds_shift
            data_type: double
            description: What recalibration adds to its log odds. Usually 0.
          - name: calibrated_from_date
            data_type: date
            description: First of the recent days that the shift was fitted on.
          - name: fitted_as
            data_type: varchar
            description: The version whose weights it uses. Itself, unless recalibrated.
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
            written_by: registry
        columns:
          - name: task
            data_type: varchar
            description: The task.
            config: {meta: {role: key}}
          - name: scope
            data_type: varchar
            description: What the model is for, such as an airport.
            config: {meta: {role: key}}
          - name: decision_id
            data_type: integer
            description: Serial number within the task and scope.
            config: {meta: {role: key}}
          - name: decided_at
            data_type: timestamptz
            description: The as-of time of the run, or when a user decided.
          - name: action
            data_type: varchar
            description: What was done.
            config:
              meta:
                values: [promoted, defended, refitted, retrained, kept, recalibrated, chosen, rolled_back, released]
          - name: version
            data_type: varchar
            description: The champion afterwards.
          - name: previous_version
            data_type: varchar
            description: The champion before.
          - name: is_held
            data_type: boolean
            description: Whether a user chose the version, so that no run replaces it.
          - name: reason
            data_type: varchar
            description: Why.

      - name: model_contests
        description: >
          How each recipe did in each contest, on labels that none of them was trained on.
        config:
          meta:
            written_by: registry
        columns:
          - name: task
            data_type: varchar
            description: The task.
            config: {meta: {role: key}}
          - name: scope
            data_type: varchar
            description: What the model is for, such as an airport.
            config: {meta: {role: key}}
          - name: decision_id
            data_type: integer
            description: As in marts.model_decisions.
            config: {meta: {role: key}}
          - name: recipe
            data_type: varchar
            description: The kind of model.
            config: {meta: {role: key}}
          - name: decided_at
            data_type: timestamptz
            description: The as-of time of the run.
          - name: evidence
            data_type: varchar
            description: Recent days held back, or days that came after the shadows were fitted.
            config: {meta: {values: [held-back, shadow]}}
          - name: first_date
            data_type: date
            description: First day judged.
          - name: last_date
            data_type: date
            description: Last day judged.
          - name: test_rows
            data_type: bigint
            description: Labelled rows judged.
          - name: is_winner
            data_type: boolean
            description: Whether it was the champion afterwards.
          - name: log_loss
            data_type: double
            description: What the contest is decided on. Lower is better.
          - name: brier
            data_type: double
            description: Mean squared error.
          - name: auc
            data_type: double
            description: Area under the ROC curve.
          - name: calibration_error
            data_type: double
            description: Expected calibration error.
