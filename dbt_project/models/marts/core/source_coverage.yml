models:
  - name: source_coverage
    description: One row per airport and local day, with how much of it was observed.
    config:
      meta:
        by_day: {domain: flights_as_of, column: flight_date}
    columns:
      - name: airport
        data_type: varchar
        description: IATA code.
        config: {meta: {role: key}}
      - name: flight_date
        data_type: date
        description: Local date. A take-off with no flight counts on the day that it was seen.
        config: {meta: {role: key}}
      - name: is_simulated
        data_type: boolean
        description: Whether a simulator made the day.
        config: {meta: {role: key}}
      - name: scheduled_departures
        data_type: bigint
        description: Departures known.
      - name: cancelled_departures
        data_type: bigint
        description: Of those, the cancelled.
      - name: labelled_departures
        data_type: bigint
        description: Of those, the ones known to be late or on time.
      - name: adsb_seen_departures
        data_type: bigint
        description: Take-offs seen on ADS-B, scheduled or not.
      - name: adsb_matched_departures
        data_type: bigint
        description: Of those, the ones matched to a flight.
      - name: adsb_ambiguous_departures
        data_type: bigint
        description: Of those, the ones that fit several flights, and are left unmatched.
      - name: incomplete_pulls
        data_type: bigint
        description: Pulls that were partial, failed, refused or interrupted.
      - name: gap_minutes
        data_type: bigint
        description: Minutes of the gaps in collection that ended on this day, over all sources.
