models:
  - name: load_factor_requests
    description: The legs to describe, and the cutoffs at which to describe them.
    data_tests:
      - unique_key:
          name: load_factor_requests_key
          arguments:
            columns: [leg_id, cutoff_at]

  - name: load_factor_sale_requests
    description: The requests of the legs that are still on sale.

  - name: load_factor_class_steps
    description: What each fare class of a route has lately sold between two snapshots.

  - name: load_factor_class_demand
    description: What each fare class usually sells from a request's cutoff to departure.

  - name: load_factor_overbooking
    description: How far a route's legs have lately been overbooked, and how many bookings flew.

  - name: load_factor_spans
    description: Each point of a booking curve, with the point before it.

  - name: load_factor_subjects
    description: Each request with its schedule and its own curve, as known at the cutoff.

  - name: load_factor_stretches
    description: Every booking curve, cut at common checkpoints.

  - name: load_factor_neighbours
    description: "What neighbouring departures' curves showed at each request's cutoff."
