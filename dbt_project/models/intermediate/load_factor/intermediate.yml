models:
  - name: booking_curve_rows
    description: Each version of a snapshot, with the leg that it belongs to if that is clear.

  - name: booking_exports
    description: Each export, with the day on which it was made.

  - name: flown_capacities
    description: After each departure, the seats that its flight had usually been flying.

  - name: flight_day_versions
    description: Each version of a flight-day, with the day of the export that stated it.
