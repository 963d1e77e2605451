models:
  - name: fastest_airlines
    description: >
      One row per route, month and carrier, over the real flights with a plausible gate-to-gate
      time.
    config:
      meta:
        by_day: {domain: booking_time_months, column: month_date}
    columns:
      - name: origin
        data_type: varchar
        description: IATA code.
        config: {meta: {role: key}}
      - name: destination
        data_type: varchar
        description: IATA code.
        config: {meta: {role: key}}
      - name: month_date
        data_type: date
        description: First day of the month.
        config: {meta: {role: key}}
      - name: carrier
        data_type: varchar
        description: Operating carrier.
        config: {meta: {role: key}}
      - name: rank
        data_type: integer
        description: By time added, with carriers that have few flights last.
      - name: time_added_minutes
        data_type: double
        description: Average time less typical time. Lower is faster.
        config: {meta: {required: true}}
      - name: low_minutes
        data_type: double
        description: >
          Low end of a 95% interval for time added, from the spread of the carrier's flights.
      - name: high_minutes
        data_type: double
        description: Its high end.
      - name: flights
        data_type: integer
        description: Flights counted.
        config: {meta: {at_least: 1}}
      - name: has_few_flights
        data_type: boolean
        description: Fewer than 20.
      - name: average_minutes
        data_type: double
        description: "The carrier's mean time from gate to gate."
      - name: target_minutes
        data_type: double
        description: 0.117 a great-circle mile, plus 0.517 a degree westward, plus 20.
      - name: typical_minutes
        data_type: double
        description: >
          Target time plus the route's mean departure delay and mean arrival delay, over all
          carriers.
      - name: total_minutes
        data_type: bigint
        description: Sum of the gate-to-gate times. The totals let months be pooled.
      - name: total_squared_minutes
        data_type: bigint
        description: Sum of their squares.
      - name: total_delay_minutes
        data_type: bigint
        description: Sum of the departure and arrival delays.
