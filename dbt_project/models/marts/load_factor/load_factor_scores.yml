sources:
  - name: marts
    tables:
      - name: load_factor_scores
        description: >
          Every decision-day score issued. None is rewritten, so a late export adds a revision.
        config:
          meta:
            written_by: score
            rules: &rules
              - contract: grain
                description: A row has a probability unless it is withdrawn
                broken_when: (probability is null) != coalesce(is_withdrawn, false)
              - contract: grain
                description: The interval's low end is at most its high end
                broken_when: low_load > high_load
        columns:
          - name: leg_id
            data_type: bigint
            description: One leg of a flight number on one date.
            config: {meta: {role: key}}
          - name: departure_date
            data_type: date
            description: Local date of departure.
          - name: flight_no
            data_type: varchar
            description: Flight number.
          - name: route
            data_type: varchar
            description: Origin and destination.
          - name: market
            data_type: varchar
            description: "Group of routes, or `all`."
          - name: revision
            data_type: integer
            description: 1 for the first score of a leg. Each later one has the next number.
            config: {meta: {role: key}}
          - name: predicted_at
            data_type: timestamptz
            description: The as-of time of the run that issued it.
            config: {meta: {required: true}}
          - name: days_out
            data_type: integer
            description: From the cutoff to departure.
          - name: snapshot_days_out
            data_type: integer
            description: The snapshot that it rests on. Null if there was none.
          - name: bookings
            data_type: integer
            description: Bookings on hand at that snapshot.
            config: {meta: {at_least: 0}}
          - name: capacity
            data_type: integer
            description: Seats, as known at the cutoff.
            config: {meta: {at_least: 0}}
          - name: probability
            data_type: double
            description: Chance of finishing full.
            config: {meta: {at_least: 0, at_most: 1}}
          - name: expected_load
            data_type: double
            description: Expected final load factor. Null if the model gives none.
          - name: low_load
            data_type: double
            description: One flight in ten finishes below this.
          - name: high_load
            data_type: double
            description: One flight in ten finishes above this.
          - name: pickup_probability
            data_type: double
            description: The same by the pickup rule, which runs in shadow.
            config: {meta: {at_least: 0, at_most: 1}}
          - name: should_close
            data_type: boolean
            description: Whether closing the lowest fare bucket costs less, at the cost ratio.
            config: {meta: {required: true}}
          - name: pickup_should_close
            data_type: boolean
            description: The same by the pickup rule.
          - name: is_fallback
            data_type: boolean
            description: >
              Whether the decision-day snapshot was missing, so that a pickup rule stood in.
          - name: cost_ratio
            data_type: double
            description: The cost of a missed close over that of a wrong one.
          - name: note
            data_type: varchar
            description: Why it is a fallback, a revision, withdrawn or late.
          - name: model
            data_type: varchar
            description: The recipe that made it.
          - name: model_version
            data_type: varchar
            description: As in marts.model_versions. Null for a fallback.
          - name: last_load_id
            data_type: integer
            description: The newest load that it saw.
          - name: is_simulated
            data_type: boolean
            description: Whether a simulator made the flight.
          - name: is_withdrawn
            data_type: boolean
            description: >
              True if this revision takes the earlier ones back, because the leg was cancelled or
              its file retracted. It then has no probability.
          - name: issue_id
            data_type: varchar
            description: The record that holds it.

      - name: load_factor_reforecasts
        description: Every forecast issued at a snapshot after the decision day.
        config:
          meta:
            written_by: score
            rules: *rules
        columns:
          - name: leg_id
            data_type: bigint
            description: One leg of a flight number on one date.
            config: {meta: {role: key}}
          - name: departure_date
            data_type: date
            description: Local date of departure.
          - name: flight_no
            data_type: varchar
            description: Flight number.
          - name: route
            data_type: varchar
            description: Origin and destination.
          - name: market
            data_type: varchar
            description: "Group of routes, or `all`."
          - name: revision
            data_type: integer
            description: 1 for the first score of a leg. Each later one has the next number.
            config: {meta: {role: key}}
          - name: predicted_at
            data_type: timestamptz
            description: The as-of time of the run that issued it.
            config: {meta: {required: true}}
          - name: days_out
            data_type: integer
            description: From the cutoff to departure.
          - name: snapshot_days_out
            data_type: integer
            description: The snapshot that it rests on. Null if there was none.
          - name: bookings
            data_type: integer
            description: Bookings on hand at that snapshot.
            config: {meta: {at_least: 0}}
          - name: capacity
            data_type: integer
            description: Seats, as known at the cutoff.
            config: {meta: {at_least: 0}}
          - name: probability
            data_type: double
            description: Chance of finishing full.
            config: {meta: {at_least: 0, at_most: 1}}
          - name: expected_load
            data_type: double
            description: Expected final load factor. Null if the model gives none.
          - name: low_load
            data_type: double
            description: One flight in ten finishes below this.
          - name: high_load
            data_type: double
            description: One flight in ten finishes above this.
          - name: model
            data_type: varchar
            description: The recipe that made it.
          - name: model_version
            data_type: varchar
            description: As in marts.model_versions. Null for a fallback.
          - name: last_load_id
            data_type: integer
            description: The newest load that it saw.
          - name: is_simulated
            data_type: boolean
            description: Whether a simulator made the flight.
          - name: is_withdrawn
            data_type: boolean
            description: >
              True if this revision takes the earlier ones back, because the leg was cancelled or
              its file retracted. It then has no probability.
          - name: issue_id
            data_type: varchar
            description: The record that holds it.

      - name: load_factor_overrides
        description: "What analysts did about flights, as recorded by `offblock bookings override`."
        config:
          meta:
            written_by: read
        columns:
          - name: override_id
            data_type: integer
            description: Its number, in order of recording.
            config: {meta: {role: key}}
          - name: leg_id
            data_type: bigint
            description: One leg of a flight number on one date.
          - name: departure_date
            data_type: date
            description: Local date of departure.
          - name: flight_no
            data_type: varchar
            description: Flight number.
          - name: route
            data_type: varchar
            description: Origin and destination.
          - name: action
            data_type: varchar
            description: What was done.
            config: {meta: {values: [close, keep-open, fare-change]}}
          - name: note
            data_type: varchar
            description: "The analyst's words."
          - name: recorded_at
            data_type: timestamptz
            description: When it was recorded.
          - name: is_simulated
            data_type: boolean
            description: Whether a simulator made the flight.
