models:
  - name: aircraft_movements
    description: One row per landing or take-off seen on ADS-B.
    config:
      meta:
        by_day: {domain: flights_as_of, column: movement_date}
    columns:
      - name: airport
        data_type: varchar
        description: IATA code.
        config: {meta: {role: key}}
      - name: aircraft_id
        data_type: varchar
        description: The 24-bit address, in hex.
        config: {meta: {role: key}}
      - name: direction
        data_type: varchar
        description: Arrival or departure.
        config: {meta: {role: key, values: [arrival, departure]}}
      - name: movement_at
        data_type: timestamptz
        description: On the runway, so never a label.
        config: {meta: {role: key}}
      - name: is_simulated
        data_type: boolean
        description: Whether a simulator made it.
        config: {meta: {role: key}}
      - name: movement_date
        data_type: date
        description: Local date.
        config: {meta: {required: true}}
      - name: callsign
        data_type: varchar
        description: As transmitted.
      - name: known_at
        data_type: timestamptz
        description: When a feed first told of it.
      - name: flight_id
        data_type: bigint
        description: Its flight, as in marts.flights. Null if unmatched.
      - name: flight_date
        data_type: date
        description: The date of that flight.
      - name: method
        data_type: varchar
        description: "How it was matched, or `ambiguous`. Null if no flight fits."
        config: {meta: {values: [callsign, learned_callsign, route_and_time, ambiguous]}}
      - name: matched_at
        data_type: timestamptz
        description: When the match could first be made.
