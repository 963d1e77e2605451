models:
  - name: fct_booking_outcomes
    description: A row per flown or cancelled leg, known at 00:00 UTC on the next day.
    data_tests:
      - unique_key:
          name: fct_booking_outcomes_key
          arguments:
            columns: [leg_id]
    columns:
      - name: leg_id
        data_type: bigint
        description: One leg of a flight number on one date.
      - name: departure_date
        data_type: date
        description: Local date of departure.
      - name: is_cancelled
        data_type: boolean
        description: Whether the flight was cancelled.
      - name: passengers
        data_type: integer
        description: Passengers flown, which capacity caps.
      - name: load_factor
        data_type: double
        description: Passengers per seat of the aircraft that flew.
      - name: bookings_final
        data_type: double
        description: Bookings at departure.
      - name: cancellations
        data_type: double
        description: Bookings that were cancelled.
      - name: fare_level
        data_type: varchar
        description: Band of the fare that was realised.
      - name: avg_fare
        data_type: double
        description: Mean fare paid.
      - name: revenue
        data_type: double
        description: Ticket revenue.
      - name: competitor_price
        data_type: double
        description: The competitor's fare on the day of departure.
      - name: is_simulated
        data_type: boolean
        description: Whether a simulator made the flight.
      - name: known_at
        data_type: timestamptz
        description: When this became known. A prediction may use the row from then on.
      - name: loaded_at
        data_type: timestamptz
        description: >
          When its file was loaded, or its reply received. Among versions, the newest wins.
      - name: flight_no
        data_type: varchar
        description: Flight number.
      - name: route
        data_type: varchar
        description: Origin and destination.
      - name: leg
        data_type: varchar
        description: Which leg of the flight number, if given.
      - name: capacity
        data_type: integer
        description: Seats of the aircraft that flew.
