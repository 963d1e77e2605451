models:
  - name: delay_features
    description: One row per departure and cutoff, from only what was known at the cutoff.
    config:
      meta:
        by_day: {domain: delay, column: flight_date}
        requests: delay_requests
        scored_at: control.delay_airports.board_cutoff_at
    columns:
      - name: flight_id
        data_type: bigint
        description: The flight, as in marts.flights.
        config: {meta: {role: key, known: schedule}}
      - name: cutoff_at
        data_type: timestamptz
        description: The time of the prediction.
        config: {meta: {role: key, known: cutoff}}
      - name: flight_date
        data_type: date
        description: Date of the scheduled departure at the origin.
        config: {meta: {known: schedule, required: true}}
      - name: airport
        data_type: varchar
        description: IATA code of the origin.
        config: {meta: {known: schedule}}
      - name: is_simulated
        data_type: boolean
        description: Whether a simulator made the flight.
        config: {meta: {known: schedule}}
      - name: scheduled_departure_at
        data_type: timestamptz
        description: As scheduled at the cutoff.
        config: {meta: {known: schedule}}
      - name: known_at
        data_type: timestamptz
        description: When the newest fact behind the row became known.
        config: {meta: {known: cutoff}}
      - name: horizon_minutes
        data_type: integer
        description: From the cutoff to the scheduled departure.
        config: {meta: {role: feature, known: cutoff}}
      - name: carrier
        data_type: varchar
        description: Operating carrier.
        config: {meta: {role: feature, known: schedule}}
      - name: flight_number
        data_type: varchar
        description: Flight number.
        config: {meta: {role: feature, known: schedule}}
      - name: destination
        data_type: varchar
        description: IATA code.
        config: {meta: {role: feature, known: schedule}}
      - name: distance_miles
        data_type: integer
        description: Statute miles.
        config: {meta: {role: feature, known: schedule, drift: conditions}}
      - name: local_hour
        data_type: integer
        description: Hour of the scheduled departure.
        config: {meta: {role: feature, known: schedule, topic: hour, drift: conditions}}
      - name: local_minute_of_day
        data_type: integer
        description: Minutes from midnight to the scheduled departure.
        config: {meta: {role: feature, known: schedule, topic: hour, drift: conditions}}
      - name: weekday
        data_type: integer
        description: Monday is 1.
        config: {meta: {role: feature, known: schedule}}
      - name: days_from_holiday
        data_type: integer
        description: Days to or from the nearest public holiday, up to 3.
        config: {meta: {role: feature, known: schedule}}
      - name: estimated_delay_minutes
        data_type: integer
        description: The delay that a live board showed.
        config: {meta: {role: feature, known: cutoff, topic: estimate, drift: delays}}
      - name: flight_record_size
        data_type: float
        description: Recency-weighted count of the past departures of this flight.
        config: {meta: {role: feature, known: cutoff, topic: record, drift: conditions}}
      - name: flight_excess_minutes
        data_type: float
        description: Delay of this flight above the daily mean, halving in 21 days.
        config: {meta: {role: feature, known: cutoff, topic: record, drift: delays}}
      - name: flight_recent_excess_minutes
        data_type: float
        description: Delay of this flight above the daily mean, halving in 4 days.
        config: {meta: {role: feature, known: cutoff, topic: record, drift: delays}}
      - name: slot_excess_minutes
        data_type: float
        description: >
          Delay of this carrier, destination and hour above the daily mean, halving in 21 days.
        config: {meta: {role: feature, known: cutoff, topic: record, drift: delays}}
      - name: slot_recent_excess_minutes
        data_type: float
        description: >
          Delay of this carrier, destination and hour above the daily mean, halving in 4 days.
        config: {meta: {role: feature, known: cutoff, topic: record, drift: delays}}
      - name: route_excess_minutes
        data_type: float
        description: Delay of this carrier and destination above the daily mean, halving in 21 days.
        config: {meta: {role: feature, known: cutoff, topic: record, drift: delays}}
      - name: route_recent_excess_minutes
        data_type: float
        description: Delay of this carrier and destination above the daily mean, halving in 4 days.
        config: {meta: {role: feature, known: cutoff, topic: record, drift: delays}}
      - name: destination_excess_minutes
        data_type: float
        description: Delay of this destination above the daily mean, halving in 21 days.
        config: {meta: {role: feature, known: cutoff, topic: record, drift: delays}}
      - name: destination_recent_excess_minutes
        data_type: float
        description: Delay of this destination above the daily mean, halving in 4 days.
        config: {meta: {role: feature, known: cutoff, topic: record, drift: delays}}
      - name: carrier_hours_excess_minutes
        data_type: float
        description: >
          Delay of this carrier in these three hours above the daily mean, halving in 21 days.
        config: {meta: {role: feature, known: cutoff, topic: record, drift: delays}}
      - name: carrier_hours_recent_excess_minutes
        data_type: float
        description: >
          Delay of this carrier in these three hours above the daily mean, halving in 4 days.
        config: {meta: {role: feature, known: cutoff, topic: record, drift: delays}}
      - name: hour_excess_minutes
        data_type: float
        description: Delay of this hour above the daily mean, halving in 21 days.
        config: {meta: {role: feature, known: cutoff, topic: hour, drift: delays}}
      - name: hour_recent_excess_minutes
        data_type: float
        description: Delay of this hour above the daily mean, halving in 4 days.
        config: {meta: {role: feature, known: cutoff, topic: hour, drift: delays}}
      - name: carrier_excess_minutes
        data_type: float
        description: Delay of this carrier above the daily mean, halving in 21 days.
        config: {meta: {role: feature, known: cutoff, topic: record, drift: delays}}
      - name: carrier_recent_excess_minutes
        data_type: float
        description: Delay of this carrier above the daily mean, halving in 4 days.
        config: {meta: {role: feature, known: cutoff, topic: record, drift: delays}}
      - name: flight_excess_late_share
        data_type: float
        description: Late share of this flight above the daily share.
        config: {meta: {role: feature, known: cutoff, topic: record, drift: delays}}
      - name: slot_excess_late_share
        data_type: float
        description: Late share of this carrier, destination and hour above the daily share.
        config: {meta: {role: feature, known: cutoff, topic: record, drift: delays}}
      - name: route_excess_late_share
        data_type: float
        description: Late share of this carrier and destination above the daily share.
        config: {meta: {role: feature, known: cutoff, topic: record, drift: delays}}
      - name: usual_own_minutes
        data_type: float
        description: Usual delay of such a departure when its aircraft has an hour to spare.
        config: {meta: {role: feature, known: cutoff, topic: record, drift: delays}}
      - name: usual_turn_minutes
        data_type: float
        description: Usual time on the ground when its aircraft has under 40 minutes.
        config: {meta: {role: feature, known: cutoff, topic: record, drift: delays}}
      - name: pressed_share
        data_type: float
        description: How often its aircraft has under 40 minutes.
        config: {meta: {role: feature, known: cutoff, topic: record, drift: delays}}
      - name: flight_weekday_excess_minutes
        data_type: float
        description: Delay of this flight on this weekday above the daily mean.
        config: {meta: {role: feature, known: cutoff, topic: record, drift: delays}}
      - name: hour_weekday_excess_minutes
        data_type: float
        description: What this weekday adds to the delay at this time of day.
        config: {meta: {role: feature, known: cutoff, topic: hour, drift: delays}}
      - name: weekday_excess_minutes
        data_type: float
        description: Delay at the airport on this weekday above its mean.
        config: {meta: {role: feature, known: cutoff, drift: delays}}
      - name: airport_recent_late_share
        data_type: float
        description: Late share at the airport, halving in 4 days.
        config: {meta: {role: feature, known: cutoff, topic: airport, drift: delays}}
      - name: airport_departure_2h_minutes
        data_type: float
        description: Mean delay of departures of the airport in the last 2 hours.
        config: {meta: {role: feature, known: cutoff, topic: airport, drift: delays}}
      - name: airport_arrival_2h_minutes
        data_type: float
        description: Mean delay of arrivals of the airport in the last 2 hours.
        config: {meta: {role: feature, known: cutoff, topic: airport, drift: delays}}
      - name: airport_departure_8h_minutes
        data_type: float
        description: Mean delay of departures of the airport in the last 8 hours.
        config: {meta: {role: feature, known: cutoff, topic: airport, drift: delays}}
      - name: airport_arrival_8h_minutes
        data_type: float
        description: Mean delay of arrivals of the airport in the last 8 hours.
        config: {meta: {role: feature, known: cutoff, topic: airport, drift: delays}}
      - name: airport_away_8h_minutes
        data_type: float
        description: Mean delay at the other end of flights of the airport in the last 8 hours.
        config: {meta: {role: feature, known: cutoff, topic: airport, drift: delays}}
      - name: airport_cancelled_8h
        data_type: integer
        description: Flights of the airport cancelled in the last 8 hours.
        config: {meta: {role: feature, known: cutoff, topic: airport, drift: delays}}
      - name: airport_departures_overdue
        data_type: integer
        description: Departures of the airport 10 minutes past their time and not yet gone.
        config: {meta: {role: feature, known: cutoff, topic: airport, drift: delays}}
      - name: airport_arrivals_overdue
        data_type: integer
        description: Arrivals of the airport 10 minutes past their time and not yet in.
        config: {meta: {role: feature, known: cutoff, topic: airport, drift: delays}}
      - name: airport_inbound_late
        data_type: integer
        description: Arrivals of the airport in the air that set off 20 minutes late or more.
        config: {meta: {role: feature, known: cutoff, topic: airport, drift: delays}}
      - name: carrier_departure_3h_minutes
        data_type: float
        description: Mean delay of departures of the carrier in the last 3 hours.
        config: {meta: {role: feature, known: cutoff, topic: carrier, drift: delays}}
      - name: carrier_arrival_3h_minutes
        data_type: float
        description: Mean delay of arrivals of the carrier in the last 3 hours.
        config: {meta: {role: feature, known: cutoff, topic: carrier, drift: delays}}
      - name: carrier_departure_24h_minutes
        data_type: float
        description: Mean delay of departures of the carrier in the last 24 hours.
        config: {meta: {role: feature, known: cutoff, topic: carrier, drift: delays}}
      - name: carrier_arrival_24h_minutes
        data_type: float
        description: Mean delay of arrivals of the carrier in the last 24 hours.
        config: {meta: {role: feature, known: cutoff, topic: carrier, drift: delays}}
      - name: carrier_away_24h_minutes
        data_type: float
        description: Mean delay at the other end of flights of the carrier in the last 24 hours.
        config: {meta: {role: feature, known: cutoff, topic: carrier, drift: delays}}
      - name: carrier_cancelled_24h
        data_type: integer
        description: Flights of the carrier cancelled in the last 24 hours.
        config: {meta: {role: feature, known: cutoff, topic: carrier, drift: delays}}
      - name: carrier_departures_overdue
        data_type: integer
        description: Departures of the carrier 10 minutes past their time and not yet gone.
        config: {meta: {role: feature, known: cutoff, topic: carrier, drift: delays}}
      - name: carrier_arrivals_overdue
        data_type: integer
        description: Arrivals of the carrier 10 minutes past their time and not yet in.
        config: {meta: {role: feature, known: cutoff, topic: carrier, drift: delays}}
      - name: carrier_inbound_late
        data_type: integer
        description: Arrivals of the carrier in the air that set off 20 minutes late or more.
        config: {meta: {role: feature, known: cutoff, topic: carrier, drift: delays}}
      - name: far_end_departure_6h_minutes
        data_type: float
        description: Mean delay of departures to or from the destination in the last 6 hours.
        config: {meta: {role: feature, known: cutoff, topic: far_end, drift: delays}}
      - name: far_end_arrival_6h_minutes
        data_type: float
        description: Mean delay of arrivals to or from the destination in the last 6 hours.
        config: {meta: {role: feature, known: cutoff, topic: far_end, drift: delays}}
      - name: far_end_away_6h_minutes
        data_type: float
        description: >
          Mean delay at the other end of flights to or from the destination in the last 6 hours.
        config: {meta: {role: feature, known: cutoff, topic: far_end, drift: delays}}
      - name: far_end_cancelled_6h
        data_type: integer
        description: Flights to or from the destination cancelled in the last 6 hours.
        config: {meta: {role: feature, known: cutoff, topic: far_end, drift: delays}}
      - name: far_end_departures_overdue
        data_type: integer
        description: >
          Departures to or from the destination 10 minutes past their time and not yet gone.
        config: {meta: {role: feature, known: cutoff, topic: far_end, drift: delays}}
      - name: far_end_arrivals_overdue
        data_type: integer
        description: Arrivals to or from the destination 10 minutes past their time and not yet in.
        config: {meta: {role: feature, known: cutoff, topic: far_end, drift: delays}}
      - name: far_end_inbound_late
        data_type: integer
        description: >
          Arrivals to or from the destination in the air that set off 20 minutes late or more.
        config: {meta: {role: feature, known: cutoff, topic: far_end, drift: delays}}
      - name: airport_departures_nearby
        data_type: integer
        description: Departures of the airport scheduled within about half an hour.
        config: {meta: {role: feature, known: cutoff, topic: congestion, drift: conditions}}
      - name: airport_arrivals_before
        data_type: integer
        description: Arrivals of the airport scheduled in the 90 minutes before.
        config: {meta: {role: feature, known: cutoff, topic: congestion, drift: conditions}}
      - name: carrier_departures_nearby
        data_type: integer
        description: Departures of the carrier scheduled within about half an hour.
        config: {meta: {role: feature, known: cutoff, topic: congestion, drift: conditions}}
      - name: carrier_arrivals_before
        data_type: integer
        description: Arrivals of the carrier scheduled in the 90 minutes before.
        config: {meta: {role: feature, known: cutoff, topic: congestion, drift: conditions}}
      - name: visibility_m
        data_type: float
        description: Latest visibility.
        config: {meta: {role: feature, known: cutoff, topic: weather, drift: conditions}}
      - name: ceiling_ft
        data_type: integer
        description: Latest cloud ceiling.
        config: {meta: {role: feature, known: cutoff, topic: weather, drift: conditions}}
      - name: wind_kt
        data_type: float
        description: Latest wind, or its gust.
        config: {meta: {role: feature, known: cutoff, topic: weather, drift: conditions}}
      - name: temperature_c
        data_type: float
        description: Latest temperature.
        config: {meta: {role: feature, known: cutoff, topic: weather, drift: conditions}}
      - name: dewpoint_spread_c
        data_type: float
        description: Temperature less dewpoint. Near zero, fog is likely.
        config: {meta: {role: feature, known: cutoff, topic: weather, drift: conditions}}
      - name: precipitation_mm
        data_type: float
        description: In the hour before the latest report.
        config: {meta: {role: feature, known: cutoff, topic: weather, drift: conditions}}
      - name: is_severe_weather
        data_type: boolean
        description: Thunder, snow, hail or freezing weather is reported.
        config: {meta: {role: feature, known: cutoff, topic: weather, drift: conditions}}
