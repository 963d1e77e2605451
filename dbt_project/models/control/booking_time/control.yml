sources:
  - name: control
    tables:
      - name: booking_time_days
        description: The flight dates whose booking-time features are wanted.
        columns:
          - name: day
            data_type: date
            description: A flight date.
          - name: embargo_days
            data_type: integer
            description: How long before it the known outcomes stop.
          - name: one_in
            data_type: integer
            description: One in so many of its flights is taken.
          - name: services_cutoff_at
            data_type: timestamptz
            description: If given, every flight of the day is also described as of then.
