models:
  - name: load_factor_data_quality
    description: >
      How many booking rows each repair changed, and how many have a gap that no repair fills.
    config:
      meta:
        rules:
          - contract: grain
            description: Flights have a decision-day snapshot, snapshots a flight, and cells a value
            broken_when: needs_attention
            warn_only: true
    columns:
      - name: finding
        data_type: varchar
        description: The repair or the gap.
        config: {meta: {role: key}}
      - name: is_simulated
        data_type: boolean
        description: Whether the rows are simulated.
        config: {meta: {role: key}}
      - name: needs_attention
        data_type: boolean
        description: True for a gap, false for a repair.
      - name: row_count
        data_type: bigint
        description: Rows affected, in all loads. One that exports only repeat counts once.
      - name: first_date
        data_type: date
        description: Their first departure date.
      - name: last_date
        data_type: date
        description: Their last departure date.
      - name: example
        data_type: varchar
        description: The date and number of the last such flight.
