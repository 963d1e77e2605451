models:
  - name: delay_requests
    description: The flights to describe, and the cutoffs at which to describe them.

  - name: delay_subjects
    description: >
      Each request with the schedule known at its cutoff, unless the flight was known to be gone.
