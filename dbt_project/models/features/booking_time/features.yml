models:
  - name: booking_time_requests
    description: The flights to describe, and the cutoffs at which to describe them.
    data_tests:
      - unique_key:
          name: booking_time_requests_key
          arguments:
            columns: [flight_id, cutoff_at]

  - name: booking_time_subjects
    description: >
      Each request with its timetable, and the outcomes of similar flights known at its cutoff.

  - name: booking_time_flights
    description: Each request with its timetable, and how busy that is around it.

  - name: booking_time_weeks
    description: Weekly totals of each carrier's flights by route and hour.
