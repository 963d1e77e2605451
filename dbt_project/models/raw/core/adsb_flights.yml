sources:
  - name: raw
    tables:
      - name: adsb_flights
        description: "OpenSky's arrivals and departures. Its times follow reception, not the gate."
        config:
          meta:
            by_day:
              domain: flights
              column: movement_at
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
          - name: direction
            data_type: varchar
            description: Arrival or departure.
          - name: movement_at
            data_type: timestamptz
            description: First seen, for a departure. Last seen, for an arrival.
          - name: far_station
            data_type: varchar
            description: Estimated ICAO code of the other end.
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
