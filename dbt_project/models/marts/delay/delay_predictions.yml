sources:
  - name: marts
    tables:
      - name: delay_predictions
        description: >
          The log of issued predictions. A flight has a row for each time that its forecast
          changed.
        config:
          meta:
            written_by: score
        columns:
          - name: flight_id
            data_type: bigint
            description: The flight, as in marts.flights.
            config: {meta: {role: key}}
          - name: airport
            data_type: varchar
            description: IATA code of the origin.
          - name: carrier
            data_type: varchar
            description: Operating carrier.
          - name: flight_number
            data_type: varchar
            description: Flight number.
          - name: destination
            data_type: varchar
            description: IATA code.
          - name: flight_date
            data_type: date
            description: Date of the scheduled departure at the origin.
          - name: scheduled_departure_at
            data_type: timestamptz
            description: As scheduled when the prediction was made.
          - name: predicted_at
            data_type: timestamptz
            description: The as-of time of the prediction.
          - name: horizon_minutes
            data_type: integer
            description: From then to the scheduled departure.
          - name: probability
            data_type: double
            description: Chance of leaving the gate 15 minutes or more late.
          - name: ladder_probability
            data_type: double
            description: The same by the lookup ladder, the baseline.
          - name: median_minutes
            data_type: integer
            description: Half of such flights leave with no more delay than this.
          - name: p90_minutes
            data_type: integer
            description: Nine in ten leave with no more delay than this.
          - name: probability_60
            data_type: double
            description: Chance of leaving 60 minutes or more late.
          - name: reasons
            data_type: varchar
            description: The main reasons, in plain words, with semicolons between them.
          - name: model
            data_type: varchar
            description: "The recipe that made it. `ladder` or `prior` while history is short."
          - name: model_version
            data_type: varchar
            description: As in marts.model_versions.
          - name: last_load_id
            data_type: integer
            description: The newest load that the prediction saw.
          - name: is_simulated
            data_type: boolean
            description: Whether a simulator made the flight.
          - name: issue_id
            data_type: varchar
            description: The record that holds the prediction.
            config: {meta: {role: key}}
