models:
  - name: fct_flight_updates
    description: A row per live estimate or assignment of an aircraft or gate, known on receipt.
    config:
      meta:
        by_day: &by_day {domain: flights, column: flight_date}
    data_tests:
      - unique_key:
          name: fct_flight_updates_key
          arguments:
            columns: [flight_id, known_at]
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
      - name: estimated_departure_at
        data_type: timestamptz
        description: The departure that the source expected.
      - name: estimated_arrival_at
        data_type: timestamptz
        description: The arrival that the source expected.
      - name: tail_number
        data_type: varchar
        description: The aircraft that the source named.
      - name: departure_gate
        data_type: varchar
        description: Gate at the origin.
      - name: arrival_gate
        data_type: varchar
        description: Gate at the destination.
      - name: aircraft_type
        data_type: varchar
        description: Its type, as the source writes it.
      - name: known_at
        data_type: timestamptz
        description: When this became known. A prediction may use the row from then on.
      - name: loaded_at
        data_type: timestamptz
        description: >
          When its file was loaded, or its reply received. Among versions, the newest wins.
