unit_tests:
  - name: a_curve_ends_with_the_passengers_flown_and_keeps_its_last_capacity
    model: load_factor_spans
    given:
      - input: ref('load_factor_requests')
        rows: [{cutoff_at: "2024-03-01 00:00:00+00"}]
      - input: ref('fct_booking_snapshots')
        format: csv
        rows: |
          leg_id,departure_date,days_out,bookings,capacity,is_revision
          1,2024-02-20,30,40,180,false
          1,2024-02-20,21,70,,false
          1,2024-02-20,21,75,,true
          2,2023-02-20,21,90,180,false
      - input: ref('fct_booking_outcomes')
        rows: [{leg_id: 1, departure_date: "2024-02-20", passengers: 150}]
    expect:
      format: csv
      rows: |
        leg_id,days_out,bookings,earlier_days_out,earlier_bookings,capacity
        1,30,40,,,180
        1,21,70,30,40,180
        1,-1,150,21,70,180
