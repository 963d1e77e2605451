models:
  - name: delay_requests
    description: The flights to describe, and the cutoffs at which to describe them.
    data_tests:
      - unique_key:
          name: delay_requests_key
          arguments:
            columns: [flight_id, cutoff_at]

  - name: delay_subjects
    description: >
      Each request with the schedule known at its cutoff, unless the flight was known to be gone.

  - name: delay_schedules
    description: The schedules in reach, with a missing arrival time taken from earlier days.

  - name: delay_legs
    description: >
      Each departure and arrival of the airports in reach of the requests, with when each part of
      it became known.

  - name: delay_pairings
    description: The arrival that brought the aircraft of each past departure.

  - name: delay_pairing_counts
    description: Recency-weighted counts of past pairings, by day.

  - name: delay_habits
    description: The subfleets and gates that each flight has used lately, by day.

  - name: delay_records
    description: The recency-weighted record of each flight, route, carrier and hour, by day.

  - name: delay_turn_records
    description: How each slot, route and carrier does with and without time to spare, by day.

  - name: delay_tallies
    description: Running totals of delay and backlog, by the time that each fact became known.

  - name: delay_conditions
    description: Recent delay and present backlog at each cutoff.

  - name: delay_congestion
    description: Scheduled movements around each flight, as known at its cutoff.

  - name: delay_weather
    description: The latest weather known at each cutoff.

  - name: delay_updates
    description: All that live sources had said of a flight, each time that one spoke.

  - name: delay_flights
    description: Subjects with their live assignment, and the arrivals schedule that they could see.

  - name: delay_shortlist
    description: The arrivals most likely to bring the aircraft of each departure.

  - name: delay_feeders
    description: The outbound flight whose aircraft probably comes back as each arrival.

  - name: delay_events
    description: What each flight adds to the counters of delay and backlog, and when.

  - name: delay_nearby_arrivals
    description: The carrier's arrivals in the five hours before each departure.

  - name: delay_assigned_inbounds
    description: The inbound of each departure whose aircraft a live source has named.

  - name: delay_candidates
    description: Up to eight possible inbounds of each departure, at each cutoff.

  - name: delay_inbound_states
    description: What was known of each possible inbound at the cutoff.
