sources:
  - name: raw
    tables:
      - name: adsb_positions
        description: Positions of aircraft low over an airport, or on its ground.
        config:
          meta:
            by_day:
              domain: flights
              column: seen_at
              reach: flight_reach_days
              memory: callsign_memory_days
        columns:
          - name: received_at
            data_type: timestamptz
            description: When the reply came.
          - name: airport
            data_type: varchar
            description: IATA code.
          - name: aircraft_id
            data_type: varchar
            description: The 24-bit address, in hex.
          - name: callsign
            data_type: varchar
            description: Trimmed, with no leading zeros in its number.
          - name: carrier
            data_type: varchar
            description: IATA code of the airline of the callsign, if known.
          - name: seen_at
            data_type: timestamptz
            description: When the position was measured.
          - name: distance_nm
            data_type: double
            description: From the airport.
          - name: height_ft
            data_type: double
            description: Above the airport. Null on the ground.
          - name: climb_fpm
            data_type: double
            description: Feet a minute. Negative in a descent.
          - name: problem
            data_type: varchar
            description: Why the row is set aside. Null for a usable row.
          - name: row_text
            data_type: varchar
            description: The row as it was read, if it is set aside.
          - name: batch_id
            data_type: varchar
            description: The load or pull that brought the row.
          - name: loaded_at
            data_type: timestamptz
            description: When it was loaded.
          - name: is_simulated
            data_type: boolean
            description: Whether a simulator made it.
