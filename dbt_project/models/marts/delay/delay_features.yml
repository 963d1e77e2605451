models:
  - name: delay_features
    description: One row per departure and cutoff, from only what was known at the cutoff.
    config:
      meta:
        by_day: {domain: delay, column: flight_date}
        requests: delay_requests
    columns:
      - name: flight_id
        data_type: bigint
        description: The flight, as in marts.flights.
        config: {meta: {role: key, known: schedule}}
      - name: cutoff_at
        data_type: timestamptz
        description: The time of the prediction.
        config: {meta: {role: key, known: cutoff}}
      - name: flight_date
        data_type: date
        description: Date of the scheduled departure at the origin.
        config: {meta: {known: schedule, required: true}}
      - name: airport
        data_type: varchar
        description: IATA code of the origin.
        config: {meta: {known: schedule}}
      - name: is_simulated
        data_type: boolean
        description: Whether a simulator made the flight.
        config: {meta: {known: schedule}}
      - name: scheduled_departure_at
        data_type: timestamptz
        description: As scheduled at the cutoff.
        config: {meta: {known: schedule}}
      - name: known_at
        data_type: timestamptz
        description: When the newest fact behind the row became known.
        config: {meta: {known: cutoff}}
      - name: horizon_minutes
        data_type: integer
        description: From the cutoff to the scheduled departure.
        config: {meta: {role: feature, known: cutoff}}
      - name: carrier
        data_type: varchar
        description: Operating carrier.
        config: {meta: {role: feature, known: schedule}}
      - name: flight_number
        data_type: varchar
        description: Flight number.
        config: {meta: {role: feature, known: schedule}}
      - name: destination
        data_type: varchar
        description: IATA code.
        config: {meta: {role: feature, known: schedule}}
      - name: distance_miles
        data_type: integer
        description: Statute miles.
        config: {meta: {role: feature, known: schedule}}
      - name: local_hour
        data_type: integer
        description: Hour of the scheduled departure.
        config: {meta: {role: feature, known: schedule}}
      - name: local_minute_of_day
        data_type: integer
        description: Minutes from midnight to the scheduled departure.
        config: {meta: {role: feature, known: schedule}}
      - name: weekday
        data_type: integer
        description: Monday is 1.
        config: {meta: {role: feature, known: schedule}}
