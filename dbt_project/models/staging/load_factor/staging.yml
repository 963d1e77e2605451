models:
  - name: stg_flight_days
    description: Every version of every flight-day, repaired, with the rules that changed it.

  - name: stg_booking_curves
    description: Usable booking snapshots.
