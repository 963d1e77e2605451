models:
  - name: flight_day_versions
    description: Each version of a flight-day, with the day of the export that stated it.

  - name: booking_curve_rows
    description: Each version of a snapshot, with the leg that it belongs to if that is clear.

  - name: fct_booking_schedules
    description: "A row per version of a leg's capacity, calendar and cancellation."

  - name: fct_booking_snapshots
    description: "A row per leg and snapshot, known at 00:00 UTC on its day."

  - name: fct_booking_outcomes
    description: "A row per flown or cancelled leg, known at 00:00 UTC on the next day."
