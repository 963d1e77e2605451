models:
  - name: reports_from_bts
    description: BTS rows as flight reports, with local clocks turned into instants.

  - name: reports_from_movements
    description: Movements as flight reports, each of which sees one end of a flight.

  - name: reports_from_all
    description: The reports of every source, in one shape.

  - name: dated_reports
    description: Reports with the origin-local date of their flight.

  - name: flight_keys
    description: The reports whose flight is not simply their carrier, number, route and date.

  - name: flight_reports
    description: Reports with the identity of their flight.

  - name: fct_schedules
    description: >
      A row per version of a flight's schedule. An archive's is known a year ahead, a live one on
      receipt.
    config:
      meta:
        by_day: {domain: flights, column: flight_date}

  - name: fct_departures
    description: >
      A row per version of a departure or cancellation. An archive's is known at the actual
      departure, or at the scheduled one if cancelled.
    config:
      meta:
        by_day: {domain: flights, column: flight_date}

  - name: fct_arrivals
    description: >
      A row per version of an arrival or diversion. An archive's is known at the actual arrival.
    config:
      meta:
        by_day: {domain: flights, column: flight_date}

  - name: fct_flight_updates
    description: A row per live estimate or assignment of an aircraft or gate, known on receipt.
    config:
      meta:
        by_day: {domain: flights, column: flight_date}
