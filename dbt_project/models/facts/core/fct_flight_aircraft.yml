models:
  - name: fct_flight_aircraft
    description: >
      A row per movement matched to a flight, known when both the movement and the evidence for the
      match were.
    config:
      meta:
        by_day: &by_day {domain: flights, column: flight_date}
    data_tests:
      - unique_key:
          name: fct_flight_aircraft_key
          arguments:
            columns: [flight_id, direction]
            by_day: *by_day
    columns:
      - name: flight_id
        data_type: bigint
        description: The flight, as in marts.flights.
      - name: flight_date
        data_type: date
        description: >
          Date of the scheduled departure at the origin. Estimated for a flight seen only as it
          arrives.
      - name: direction
        data_type: varchar
        description: Arrival or departure.
      - name: aircraft_id
        data_type: varchar
        description: The 24-bit address, in hex.
      - name: movement_at
        data_type: timestamptz
        description: On the runway, so never a label.
      - name: method
        data_type: varchar
        description: How the movement was matched to the flight.
      - name: known_at
        data_type: timestamptz
        description: When this became known. A prediction may use the row from then on.
      - name: loaded_at
        data_type: timestamptz
        description: >
          When its file was loaded, or its reply received. Among versions, the newest wins.
