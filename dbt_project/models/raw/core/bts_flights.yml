sources:
  - name: raw
    tables:
      - name: bts_flights
        description: Rows of BTS on-time files, in any layout. Clocks are local, written hhmm.
        config:
          meta:
            by_day: {domain: flights, column: flight_date, reach: flight_reach_days}
        columns:
          - name: flight_date
            data_type: date
            description: Date of the scheduled departure at the origin.
          - name: carrier
            data_type: varchar
            description: Operating carrier.
          - name: flight_number
            data_type: varchar
            description: Flight number, with no leading zeros.
          - name: tail_number
            data_type: varchar
            description: The aircraft that finally flew.
          - name: origin
            data_type: varchar
            description: IATA code.
          - name: destination
            data_type: varchar
            description: IATA code.
          - name: scheduled_departure_clock
            data_type: integer
            description: At the origin.
          - name: actual_departure_clock
            data_type: integer
            description: "At the origin's gate."
          - name: departure_delay_minutes
            data_type: integer
            description: Negative if early.
          - name: departure_delay_floored_minutes
            data_type: integer
            description: Zero if early.
          - name: scheduled_arrival_clock
            data_type: integer
            description: At the destination.
          - name: actual_arrival_clock
            data_type: integer
            description: "At the destination's gate."
          - name: arrival_delay_minutes
            data_type: integer
            description: Negative if early.
          - name: arrival_delay_floored_minutes
            data_type: integer
            description: Zero if early.
          - name: scheduled_elapsed_minutes
            data_type: integer
            description: Gate to gate, as scheduled.
          - name: actual_elapsed_minutes
            data_type: integer
            description: Gate to gate, as flown.
          - name: distance_miles
            data_type: integer
            description: Statute miles.
          - name: is_cancelled
            data_type: boolean
            description: Given, or implied by a blank departure.
          - name: is_diverted
            data_type: boolean
            description: Given, or implied by a departure with no air time or arrival delay.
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
