models:
  - name: booking_time_features
    description: >
      One row per flight of the training window, from only what was known an embargo before its
      date. A large window is sampled.
    config:
      meta:
        by_day: {domain: booking_time, column: flight_date}
        requests: booking_time_requests
    columns:
      - name: flight_id
        data_type: bigint
        description: The flight, as in marts.flights.
        config: {meta: {role: key, known: schedule}}
      - name: flight_date
        data_type: date
        description: Date of the scheduled departure at the origin.
        config: {meta: {known: schedule, required: true}}
      - name: cutoff_at
        data_type: timestamptz
        description: "In the first hour, UTC, of the flight's date less the embargo."
        config: {meta: {role: key, known: cutoff}}
      - name: flight_number
        data_type: varchar
        description: Flight number.
        config: {meta: {known: schedule}}
      - name: scheduled_departure_at
        data_type: timestamptz
        description: As in the timetable.
        config: {meta: {known: schedule}}
      - name: known_at
        data_type: timestamptz
        description: When the newest fact behind the row became known.
        config: {meta: {known: cutoff}}
      - name: month
        data_type: integer
        description: January is 1.
        config: {meta: {role: feature, known: schedule}}
      - name: day_of_month
        data_type: integer
        description: From 1.
        config: {meta: {role: feature, known: schedule}}
      - name: holiday
        data_type: varchar
        description: The US federal holiday within three days, if any.
        config: {meta: {role: feature, known: schedule}}
      - name: days_from_holiday
        data_type: integer
        description: Negative before it.
        config: {meta: {role: feature, known: schedule}}
      - name: carrier
        data_type: varchar
        description: Operating carrier.
        config: {meta: {role: feature, known: schedule}}
      - name: origin
        data_type: varchar
        description: IATA code.
        config: {meta: {role: feature, known: schedule}}
      - name: destination
        data_type: varchar
        description: IATA code.
        config: {meta: {role: feature, known: schedule}}
      - name: local_hour
        data_type: integer
        description: Hour of the scheduled departure.
        config: {meta: {role: feature, known: schedule}}
      - name: day_part
        data_type: integer
        description: Which four hours of the day, from 0 to 5.
        config: {meta: {role: feature, known: schedule}}
      - name: weekday
        data_type: integer
        description: Monday is 1.
        config: {meta: {role: feature, known: schedule}}
      - name: padding_minutes
        data_type: double
        description: >
          Scheduled gate-to-gate time less the route's actual mean over eight weeks, within 40
          either way.
        config: {meta: {role: feature, known: cutoff}}
      - name: block_over_route_minutes
        data_type: double
        description: >
          Scheduled gate-to-gate time less the mean of the route's schedule that day, within 30
          either way.
        config: {meta: {role: feature, known: schedule}}
      - name: origin_congestion
        data_type: double
        description: Natural log of the departures scheduled at the origin in that hour.
        config: {meta: {role: feature, known: schedule}}
      - name: destination_congestion
        data_type: double
        description: >
          Natural log of the arrivals scheduled at the destination in the hour of arrival.
        config: {meta: {role: feature, known: schedule}}
      - name: recent_excess_delay_minutes
        data_type: double
        description: >
          How much later than all flights this carrier left on this route at this hour, over eight
          weeks. Each delay counts up to 45.
        config: {meta: {role: feature, known: cutoff}}
