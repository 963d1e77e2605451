models:
  - name: booking_curve_rows
    description: Each version of a snapshot, with the leg that it belongs to if that is clear.

  - name: flight_day_versions
    description: Each version of a flight-day, with the day of the export that stated it.
