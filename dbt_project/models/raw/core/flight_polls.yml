sources:
  - name: raw
    tables:
      - name: flight_polls
        description: >
          What a schedule source said of a flight. Times are wall clocks of their own airport.
        config:
          meta:
            by_day: {domain: flights, column: listed_date, reach: flight_reach_days}
        columns:
          - name: source
            data_type: varchar
            description: The source, as named in the settings.
          - name: pull_id
            data_type: varchar
            description: The pull.
          - name: received_at
            data_type: timestamptz
            description: When the reply came.
          - name: direction
            data_type: varchar
            description: Whether it was listed as an arrival or a departure.
          - name: listed_date
            data_type: date
            description: Local date under which it was listed.
          - name: provider_id
            data_type: varchar
            description: What the source calls the flight. It is meant to outlast a retiming.
          - name: carrier
            data_type: varchar
            description: Operating carrier.
          - name: flight_number
            data_type: varchar
            description: With no leading zeros.
          - name: callsign
            data_type: varchar
            description: Its callsign, if the source gives one.
          - name: origin
            data_type: varchar
            description: IATA code.
          - name: destination
            data_type: varchar
            description: IATA code.
          - name: status
            data_type: varchar
            description: >
              open, gate_closed, departed, landed, cancelled or diverted. Null if not understood.
          - name: scheduled_departure_local
            data_type: timestamp
            description: At the gate.
          - name: estimated_departure_local
            data_type: timestamp
            description: At the gate.
          - name: take_off_local
            data_type: timestamp
            description: On the runway, so never a label.
          - name: departure_delay_minutes
            data_type: integer
            description: As the provider gives it.
          - name: has_departure_gate_delays
            data_type: boolean
            description: Whether departure delays in this pull are measured at the gate.
          - name: departure_gate
            data_type: varchar
            description: Gate at the origin.
          - name: scheduled_arrival_local
            data_type: timestamp
            description: At the gate.
          - name: estimated_arrival_local
            data_type: timestamp
            description: At the gate.
          - name: landing_local
            data_type: timestamp
            description: On the runway, so never a label.
          - name: arrival_delay_minutes
            data_type: integer
            description: As the provider gives it.
          - name: has_arrival_gate_delays
            data_type: boolean
            description: Whether arrival delays in this pull are measured at the gate.
          - name: arrival_gate
            data_type: varchar
            description: Gate at the destination.
          - name: tail_number
            data_type: varchar
            description: The aircraft assigned.
          - name: aircraft_type
            data_type: varchar
            description: Its type.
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
