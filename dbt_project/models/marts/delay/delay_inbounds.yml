models:
  - name: delay_inbounds
    description: >
      The arrivals that may bring the aircraft of a departure, as known at a cutoff. Up to eight
      rows for each row of marts.delay_features.
    config:
      meta:
        by_day: {domain: delay, column: flight_date}
        requests: delay_requests
    columns:
      - name: flight_id
        data_type: bigint
        description: The departure, as in marts.flights.
        config: {meta: {role: key, known: schedule}}
      - name: cutoff_at
        data_type: timestamptz
        description: The time of the prediction.
        config: {meta: {role: key, known: cutoff}}
      - name: candidate_rank
        data_type: integer
        description: Place on the shortlist.
        config: {meta: {role: key, known: cutoff, at_least: 1, at_most: 8}}
      - name: flight_date
        data_type: date
        description: Date of the scheduled departure at the origin.
        config: {meta: {known: schedule, required: true}}
      - name: inbound_id
        data_type: bigint
        description: The arrival, as in marts.flights.
        config: {meta: {known: cutoff}}
      - name: inbound_flight
        data_type: varchar
        description: Its carrier and number.
        config: {meta: {known: cutoff}}
      - name: state
        data_type: varchar
        description: Where it is.
        config: {meta: {known: cutoff, values: [not yet left, overdue, airborne, landed, lost]}}
      - name: known_at
        data_type: timestamptz
        description: When the newest fact about it became known.
        config: {meta: {known: cutoff}}
      - name: set_off_delay_minutes
        data_type: integer
        description: How late it left its origin, if it has.
        config: {meta: {known: cutoff}}
      - name: due_off_minutes_ago
        data_type: integer
        description: From its scheduled departure to the cutoff.
        config: {meta: {known: cutoff}}
      - name: estimated_arrival_delay_minutes
        data_type: integer
        description: How late a live source expects it to arrive.
        config: {meta: {known: cutoff}}
      - name: is_assigned
        data_type: boolean
        description: A live source has named this aircraft for the departure.
        config: {meta: {role: feature, known: cutoff}}
      - name: has_landed
        data_type: boolean
        description: It is at the gate.
        config: {meta: {role: feature, known: cutoff}}
      - name: is_airborne
        data_type: boolean
        description: It has left its origin.
        config: {meta: {role: feature, known: cutoff}}
      - name: is_overdue
        data_type: boolean
        description: It should have left its origin, or arrived, and has not.
        config: {meta: {role: feature, known: cutoff}}
      - name: is_lost
        data_type: boolean
        description: It is cancelled or diverted.
        config: {meta: {role: feature, known: cutoff}}
      - name: ground_minutes
        data_type: integer
        description: From its scheduled arrival to the scheduled departure.
        config: {meta: {role: feature, known: cutoff}}
      - name: is_same_number
        data_type: boolean
        description: The two share a flight number.
        config: {meta: {role: feature, known: cutoff}}
      - name: is_out_and_back
        data_type: boolean
        description: The departure returns to its origin.
        config: {meta: {role: feature, known: cutoff}}
      - name: rivals
        data_type: integer
        description: Arrivals of the carrier in the five hours before the departure.
        config: {meta: {role: feature, known: cutoff}}
      - name: paired_share
        data_type: float
        description: "Its share of the departure's past inbounds, halving in 7 days."
        config: {meta: {role: feature, known: cutoff}}
      - name: paired_lately_share
        data_type: float
        description: The same, halving in a day and a half.
        config: {meta: {role: feature, known: cutoff}}
      - name: paired_weekday_share
        data_type: float
        description: The same, on this weekday.
        config: {meta: {role: feature, known: cutoff}}
      - name: inbound_paired_share
        data_type: float
        description: "The departure's share of what it went on to fly."
        config: {meta: {role: feature, known: cutoff}}
      - name: slots_paired_share
        data_type: float
        description: As paired_share, by route and hour, which survives a renumbering.
        config: {meta: {role: feature, known: cutoff}}
      - name: outbound_pairings
        data_type: float
        description: Weighted count of the known past inbounds of the departure.
        config: {meta: {role: feature, known: cutoff}}
      - name: inbound_pairings
        data_type: float
        description: Weighted count of the known past next flights of the inbound.
        config: {meta: {role: feature, known: cutoff}}
      - name: usual_ground_minutes
        data_type: float
        description: Scheduled turnaround that the departure usually has.
        config: {meta: {role: feature, known: cutoff}}
      - name: inbound_usual_ground_minutes
        data_type: float
        description: Scheduled turnaround that usually follows the inbound.
        config: {meta: {role: feature, known: cutoff}}
      - name: fleet_share
        data_type: float
        description: How often the departure has used its known or usual subfleet.
        config: {meta: {role: feature, known: cutoff}}
      - name: gate_share
        data_type: float
        description: How often the departure has used its known or usual gate.
        config: {meta: {role: feature, known: cutoff}}
      - name: is_at_assigned_gate
        data_type: boolean
        description: Its gate is the one that a live board gives for the departure.
        config: {meta: {role: feature, known: cutoff}}
      - name: block_minutes
        data_type: integer
        description: Its scheduled or usual gate-to-gate time.
        config: {meta: {role: feature, known: cutoff}}
      - name: due_minutes_ago
        data_type: integer
        description: From its scheduled arrival to the cutoff.
        config: {meta: {role: feature, known: cutoff}}
      - name: known_delay_minutes
        data_type: integer
        description: Its arrival delay, or a guess at it from what is known, with a margin.
        config: {meta: {role: feature, known: cutoff}}
      - name: away_ground_minutes
        data_type: integer
        description: Time at its origin after the flight that probably took the aircraft there.
        config: {meta: {role: feature, known: cutoff}}
      - name: feeder_delay_minutes
        data_type: integer
        description: Delay known so far of that earlier flight.
        config: {meta: {role: feature, known: cutoff}}
      - name: usual_delay_minutes
        data_type: float
        description: Mean arrival delay of its route and hour.
        config: {meta: {role: feature, known: cutoff}}
      - name: recent_excess_minutes
        data_type: float
        description: That delay above the daily mean, halving in 4 days.
        config: {meta: {role: feature, known: cutoff}}
      - name: own_excess_minutes
        data_type: float
        description: Arrival delay of this very flight above the daily mean.
        config: {meta: {role: feature, known: cutoff}}
      - name: excess_late_share
        data_type: float
        description: Late share of its route and hour above the daily share.
        config: {meta: {role: feature, known: cutoff}}
