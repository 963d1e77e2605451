sources:
  - name: control
    tables:
      - name: load_factor_scope
        description: One row, which says which departures are described, and how.
        columns:
          - name: is_simulated
            data_type: boolean
            description: Whether the flights are simulated, which they are only if none is real.
          - name: decision_days
            data_type: integer
            description: Days from the decision to departure.
          - name: full_at
            data_type: double
            description: The load factor from which a flight counts as full.
          - name: first_date
            data_type: date
            description: First departure date.
          - name: last_date
            data_type: date
            description: Last departure date.
