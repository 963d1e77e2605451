models:
  - name: booking_time_requests
    description: The flights to describe, and the cutoffs at which to describe them.

  - name: booking_time_subjects
    description: >
      Each request with its timetable, and the outcomes of similar flights known at its cutoff.
