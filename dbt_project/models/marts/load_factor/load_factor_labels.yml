models:
  - name: load_factor_labels
    description: >
      One row per leg whose outcome was known at the as-of time. A cancelled one has no label.
    config:
      meta:
        rules:
          - contract: label
            description: A simulated load factor is at most 1
            broken_when: is_simulated and load_factor > 1
          - contract: label
            description: The load factor is at most 1, unless the flight was overbooked
            broken_when: not is_simulated and load_factor > 1
            warn_only: true
          - contract: label
            description: A cancelled flight has no label
            broken_when: is_cancelled and is_full is not null
    columns:
      - name: leg_id
        data_type: bigint
        description: One leg of a flight number on one date.
        config: {meta: {role: key, known: schedule}}
      - name: departure_date
        data_type: date
        description: Local date of departure.
        config: {meta: {known: schedule, required: true}}
      - name: is_simulated
        data_type: boolean
        description: Whether a simulator made the flight.
        config: {meta: {known: schedule}}
      - name: is_full
        data_type: boolean
        description: Finished at or above the load factor that counts as full.
        config:
          meta:
            role: label
            known: departure
            basis: load_factor
            event_at: departed_by_at
            known_at: known_at
            usual_rate: [0.02, 0.8]
      - name: is_cancelled
        data_type: boolean
        description: Whether the flight was cancelled.
        config: {meta: {role: outcome, known: departure}}
      - name: passengers
        data_type: integer
        description: Passengers flown, which capacity caps.
        config: {meta: {role: outcome, known: departure}}
      - name: load_factor
        data_type: double
        description: Passengers per seat of the aircraft that flew.
        config: {meta: {role: outcome, known: departure, at_least: 0}}
      - name: bookings_final
        data_type: double
        description: Bookings at departure.
        config: {meta: {role: outcome, known: departure}}
      - name: cancellations
        data_type: double
        description: Bookings that were cancelled.
        config: {meta: {role: outcome, known: departure}}
      - name: fare_level
        data_type: varchar
        description: Band of the fare that was realised.
        config: {meta: {role: outcome, known: departure}}
      - name: avg_fare
        data_type: double
        description: Mean fare paid.
        config: {meta: {role: outcome, known: departure}}
      - name: revenue
        data_type: double
        description: Ticket revenue.
        config: {meta: {role: outcome, known: departure}}
      - name: competitor_price
        data_type: double
        description: "The competitor's fare on the day of departure."
        config: {meta: {role: outcome, known: departure}}
      - name: is_acted_on
        data_type: boolean
        description: Whether an analyst recorded an override or a fare action.
        config: {meta: {role: outcome, known: departure}}
      - name: departed_by_at
        data_type: timestamptz
        description: The end of the departure date, in UTC.
        config: {meta: {role: outcome, known: departure}}
      - name: known_at
        data_type: timestamptz
        description: When the outcome became known.
        config: {meta: {role: outcome, known: departure}}
