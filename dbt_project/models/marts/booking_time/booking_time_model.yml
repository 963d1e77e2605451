sources:
  - name: marts
    tables:
      - name: booking_time_weights
        description: >
          The champion as a scorecard. A flight's log-odds of arriving late are the sum of the
          rows that apply to it.
        config:
          meta:
            written_by: score
        columns:
          - name: term
            data_type: varchar
            description: The intercept, a feature, or several joined by an ampersand.
            config: {meta: {role: key}}
          - name: level
            data_type: varchar
            description: The values that the row applies to. Null for the intercept and for slopes.
            config: {meta: {role: key, optional: true}}
          - name: weight
            data_type: double
            description: What the level adds, or the slope per unit.
          - name: centre
            data_type: double
            description: Of a slope, the value at which it adds nothing.
          - name: version
            data_type: varchar
            description: The champion, as in marts.model_versions.
          - name: first_date
            data_type: date
            description: First day that it learned from.
          - name: last_date
            data_type: date
            description: Last day that it learned from.

      - name: booking_time_splits
        description: >
          The plain logistic regression on seven schedule columns, fitted on 60% of the champion's
          rows, split at random and by date.
        config:
          meta:
            written_by: train
        columns:
          - name: split
            data_type: varchar
            description: "How the rows were split, `random` or `by date`."
            config: {meta: {role: key}}
          - name: rows
            data_type: varchar
            description: "Which were scored, `train` or `test`."
            config: {meta: {role: key}}
          - name: flights
            data_type: integer
            description: Flights scored.
          - name: late_share
            data_type: double
            description: The share of them that were late.
          - name: auc
            data_type: double
            description: Area under the ROC curve.
          - name: log_loss
            data_type: double
            description: Mean log loss.
          - name: cutoff
            data_type: double
            description: Where sensitivity equals specificity on the training rows.
          - name: sensitivity
            data_type: double
            description: Share of late flights called late.
          - name: specificity
            data_type: double
            description: Share of on-time flights called on time.
          - name: positive_predictive_value
            data_type: double
            description: Share of flights called late that were.
          - name: negative_predictive_value
            data_type: double
            description: Share of flights called on time that were.
          - name: accuracy
            data_type: double
            description: Share of flights called right.
          - name: called_late_share
            data_type: double
            description: Share of flights called late.
          - name: version
            data_type: varchar
            description: The champion, as in marts.model_versions.

      - name: booking_time_cutoffs
        description: >
          The same model at each cutoff. Sensitivity against one less specificity is its ROC
          curve.
        config:
          meta:
            written_by: train
        columns:
          - name: split
            data_type: varchar
            description: How the rows were split.
            config: {meta: {role: key}}
          - name: rows
            data_type: varchar
            description: Which were scored.
            config: {meta: {role: key}}
          - name: cutoff
            data_type: double
            description: A flight is called late from this chance up.
            config: {meta: {role: key}}
          - name: sensitivity
            data_type: double
            description: Share of late flights called late.
          - name: specificity
            data_type: double
            description: Share of on-time flights called on time.
          - name: positive_predictive_value
            data_type: double
            description: Share of flights called late that were.
          - name: negative_predictive_value
            data_type: double
            description: Share of flights called on time that were.
          - name: accuracy
            data_type: double
            description: Share of flights called right.
          - name: called_late_share
            data_type: double
            description: Share of flights called late.

      - name: booking_time_significance
        description: >
          How far each of the seven columns separates late flights, over 500 random splits.
        config:
          meta:
            written_by: train
        columns:
          - name: feature
            data_type: varchar
            description: The column.
            config: {meta: {role: key}}
          - name: levels
            data_type: integer
            description: Its values with enough flights to compare.
          - name: significance
            data_type: double
            description: >
              The largest gap between two values' mean late shares, over their mean standard
              deviation, times the root of the number of splits.
          - name: shuffled_significance
            data_type: double
            description: The same with the labels shuffled, which is what chance alone gives.
          - name: best_level
            data_type: varchar
            description: Of that pair, the value with fewer late flights.
          - name: worst_level
            data_type: varchar
            description: The value with more.
