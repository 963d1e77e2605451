models:
  - name: dated_pulls
    description: Pulls with their local date.
    config:
      meta:
        by_day: {domain: flights, column: pull_date}

  - name: polled_versions
    description: Each change in what a schedule source said of a flight, with times as instants.

  - name: reports_from_polls
    description: Polled versions as flight reports.

  - name: adsb_sightings
    description: Landings and take-offs, a row for each time that a feed told of one.

  - name: runway_expectations
    description: When each polled flight was expected on the runway, by version.

  - name: adsb_candidates
    description: The flights that a sighting could be, judged by airline, far airport and time.

  - name: callsign_evidence
    description: How well each callsign fitted each flight on each day.
    config:
      meta:
        by_day: {domain: flights, column: flight_date}

  - name: adsb_matches
    description: Sightings matched to flights, one to one.

  - name: runway_movements
    description: A row per landing or take-off seen on ADS-B, with its flight if matched.
    config:
      meta:
        by_day: {domain: flights, column: movement_date}

  - name: fct_flight_aircraft
    description: >
      A row per movement matched to a flight, known when both the movement and the evidence for
      the match were.
    config:
      meta:
        by_day: {domain: flights, column: flight_date}
