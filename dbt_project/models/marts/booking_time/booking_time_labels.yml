models:
  - name: booking_time_labels
    description: One row per flight of the training window whose arrival is known.
    config:
      meta:
        by_day: {domain: booking_time, column: flight_date}
    columns:
      - name: flight_id
        data_type: bigint
        description: The flight, as in marts.flights.
        config: {meta: {role: key, known: schedule}}
      - name: flight_date
        data_type: date
        description: Date of the scheduled departure at the origin.
        config: {meta: {known: schedule, required: true}}
      - name: is_late
        data_type: boolean
        description: Reached the gate 15 minutes or more late.
        config:
          meta:
            role: label
            known: arrival
            required: true
            basis: basis
            event_at: actual_arrival_at
            known_at: known_at
            usual_rate: [0.02, 0.6]
      - name: basis
        data_type: varchar
        description: What the label was measured from.
        config: {meta: {role: outcome, known: arrival}}
      - name: actual_arrival_at
        data_type: timestamptz
        description: When it reached the gate.
        config: {meta: {role: outcome, known: arrival}}
      - name: known_at
        data_type: timestamptz
        description: When the label became known.
        config: {meta: {role: outcome, known: arrival}}
