sources:
  - name: marts
    tables:
      - name: load_factor_actions
        description: >
          Each leg on sale whose newest forecast firmly disagrees with its standing decision.
        config:
          meta:
            written_by: score
        columns:
          - name: rank
            data_type: integer
            description: 1 has the most at stake. Legs without fares follow, by expected cost.
          - &leg_id
            name: leg_id
            data_type: bigint
            description: One leg of a flight number on one date.
            config: {meta: {role: key}}
          - &departure_date
            name: departure_date
            data_type: date
            description: Local date of departure.
          - &flight_no
            name: flight_no
            data_type: varchar
            description: Flight number.
          - &route
            name: route
            data_type: varchar
            description: Origin and destination.
          - &market
            name: market
            data_type: varchar
            description: Group of routes, or `all`.
          - name: action
            data_type: varchar
            description: What to do.
            config: {meta: {values: [close, reopen], required: true}}
          - name: fare_class
            data_type: varchar
            description: The class to do it to. Null without fares.
          - name: fare
            data_type: double
            description: Its fare.
          - name: through_class
            data_type: varchar
            description: Where it pays to do the same to the next classes too, the last of them.
          - name: revenue_gain
            data_type: double
            description: The revenue that acting on fare_class is expected to gain.
            config: {meta: {at_least: 0}}
          - name: decision_probability
            data_type: double
            description: >
              The chance that a seat sold in that class displaces a dearer customer. Without fares,
              the chance of finishing full.
            config: {meta: {at_least: 0, at_most: 1}}
          - name: threshold
            data_type: double
            description: >
              The chance from which closing pays, which is its fare over the mean dearer fare.
              Without fares, 1 / (1 + cost ratio).
            config: {meta: {at_least: 0, at_most: 1}}
          - name: standing
            data_type: varchar
            description: Whether the class stands as open or as closed.
            config: {meta: {values: [open, closed]}}
          - name: decided_by
            data_type: varchar
            description: >
              What says so. With no score, override or export to say, a class is open by default.
            config: {meta: {values: [score, analyst, export, default]}}
          - name: override
            data_type: varchar
            description: The override that stands, if any.
          - name: override_note
            data_type: varchar
            description: The analyst's words.
          - &days_out
            name: days_out
            data_type: integer
            description: From the newest forecast to departure.
          - &bookings
            name: bookings
            data_type: integer
            description: Bookings on hand at its snapshot.
          - &capacity
            name: capacity
            data_type: integer
            description: Seats.
          - &probability
            name: probability
            data_type: double
            description: Its chance of finishing full.
            config: {meta: {at_least: 0, at_most: 1}}
          - &expected_load
            name: expected_load
            data_type: double
            description: Its expected final load factor.
          - &score_probability
            name: score_probability
            data_type: double
            description: The decision-day score's chance. Null if none was issued.
          - &cost_ratio
            name: cost_ratio
            data_type: double
            description: The cost ratio of its route or market, which counts only without fares.
          - &seats_ahead
            name: seats_ahead
            data_type: integer
            description: >
              Bookings less the median of the same flight and weekday in recent weeks, groups aside.
          - &reason
            name: reason
            data_type: varchar
            description: Its pace and its seats, in words.
          - &predicted_at
            name: predicted_at
            data_type: timestamptz
            description: The as-of time of the newest forecast.
          - &is_simulated
            name: is_simulated
            data_type: boolean
            description: Whether a simulator made the flight.

      - name: load_factor_decisions
        description: >
          The newest forecast of each leg on sale, with what it advises, before any override.
        config:
          meta:
            written_by: score
        columns:
          - *leg_id
          - *departure_date
          - *flight_no
          - *route
          - *market
          - *days_out
          - *bookings
          - *capacity
          - *probability
          - *expected_load
          - *score_probability
          - *cost_ratio
          - *seats_ahead
          - *reason
          - *predicted_at
          - *is_simulated
          - name: snapshot_days_out
            data_type: integer
            description: The snapshot that the newest forecast rests on.
          - name: score_should_close
            data_type: boolean
            description: Whether the decision-day score advised closing.
          - name: score_close_through_class
            data_type: varchar
            description: The dearest class that it advised closing, if there were several.
          - name: score_predicted_at
            data_type: timestamptz
            description: The as-of time of that score.
          - name: expected_demand
            data_type: double
            description: Seats that customers would still ask for, were there seats for all.
          - name: close_class
            data_type: varchar
            description: The cheapest class that is not known to be closed. Null without fares.
          - name: close_fare
            data_type: double
            description: Its fare.
          - name: is_open
            data_type: boolean
            description: Whether the export shows that class as open. Null if it does not say.
          - name: close_probability
            data_type: double
            description: >
              The chance that a seat sold in that class displaces a dearer customer. Without fares,
              the chance of finishing full.
            config: {meta: {at_least: 0, at_most: 1}}
          - name: close_threshold
            data_type: double
            description: >
              The chance from which closing pays, which is its fare over the mean dearer fare.
              Without fares, 1 / (1 + cost ratio).
            config: {meta: {at_least: 0, at_most: 1}}
          - name: close_gain
            data_type: double
            description: Expected revenue of closing that class, less that of leaving it open.
          - name: close_through_class
            data_type: varchar
            description: The dearest class that it pays to close with it, if there is another.
          - name: reopen_class
            data_type: varchar
            description: The dearest closed class below it, if the export shows one.
          - name: reopen_fare
            data_type: double
            description: Its fare.
          - name: reopen_probability
            data_type: double
            description: As close_probability, for that class.
            config: {meta: {at_least: 0, at_most: 1}}
          - name: reopen_threshold
            data_type: double
            description: As close_threshold, for that class.
            config: {meta: {at_least: 0, at_most: 1}}
          - name: reopen_through_class
            data_type: varchar
            description: The cheapest class that it pays to reopen with it, if there is another.
          - name: reopen_gain
            data_type: double
            description: Expected revenue of reopening that class, less that of leaving it closed.
          - name: is_firm_close
            data_type: boolean
            description: Whether closing close_class is advised, and has been by a clear margin.
          - name: is_firm_open
            data_type: boolean
            description: The same for leaving it open.
          - name: is_firm_reopen
            data_type: boolean
            description: The same for reopening reopen_class.
