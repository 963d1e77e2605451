models:
  - name: load_factor_classes
    description: >
      The fare classes of each leg on sale, at its decision day and at its newest snapshot, with
      what they usually sell from then on. Empty unless the exports name classes.
    config:
      meta:
        requests: load_factor_sale_requests
    columns:
      - name: leg_id
        data_type: bigint
        description: One leg of a flight number on one date.
        config: {meta: {role: key, known: schedule}}
      - name: cutoff_at
        data_type: timestamptz
        description: The time of the prediction.
        config: {meta: {role: key, known: cutoff}}
      - name: cabin
        data_type: varchar
        description: The cabin, or else its seats. Empty if the export gives neither.
        config: {meta: {role: key, known: cutoff}}
      - name: fare_class
        data_type: varchar
        description: The fare class. Empty for a cabin that is not divided.
        config: {meta: {role: key, known: cutoff}}
      - name: departure_date
        data_type: date
        description: Local date of departure.
        config: {meta: {known: schedule, required: true}}
      - name: snapshot_days_out
        data_type: integer
        description: The newest snapshot that names classes.
        config: {meta: {known: cutoff}}
      - name: bookings
        data_type: integer
        description: Bookings on hand.
        config: {meta: {known: cutoff}}
      - name: group_bookings
        data_type: integer
        description: How many of them belong to groups.
        config: {meta: {known: cutoff}}
      - name: capacity
        data_type: integer
        description: Seats of the cabin, if the snapshot gives them.
        config: {meta: {known: cutoff}}
      - name: fare
        data_type: double
        description: The snapshot's fare, or else the class's recent one on the route.
        config: {meta: {known: cutoff}}
      - name: is_open
        data_type: boolean
        description: Whether the class was on sale. Null if the export does not say.
        config: {meta: {known: cutoff}}
      - name: usual_sales
        data_type: double
        description: What it sold from here to departure, per recent leg of the route.
        config: {meta: {known: cutoff}}
      - name: usual_demand
        data_type: double
        description: The same, counted only while it was open.
        config: {meta: {known: cutoff}}
      - name: usual_next_demand
        data_type: double
        description: The part of that in the next third of the time left.
        config: {meta: {known: cutoff}}
      - name: booking_limit_ratio
        data_type: double
        description: The bookings per seat at which the route's recent legs stopped selling.
        config: {meta: {known: cutoff, at_least: 1}}
      - name: show_ratio
        data_type: double
        description: The share of their last snapshot's bookings that flew.
        config: {meta: {known: cutoff, at_least: 0}}
      - name: is_simulated
        data_type: boolean
        description: Whether a simulator made the flight.
        config: {meta: {known: schedule}}
      - name: known_at
        data_type: timestamptz
        description: When all the facts behind the row were known.
        config: {meta: {known: cutoff}}
