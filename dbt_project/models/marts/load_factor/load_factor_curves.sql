select
    snapshots.leg_id,
    snapshots.days_out,
    snapshots.departure_date,
    schedules.flight_no,
    schedules.route,
    snapshots.bookings,
    coalesce(snapshots.capacity, schedules.capacity, snapshots.usual_capacity) as capacity,
    snapshots.is_simulated,
    snapshots.known_at
from {{ ref('fct_booking_snapshots') }} as snapshots
inner join {{ source('control', 'load_factor_scope') }} as scope
    on snapshots.is_simulated = scope.is_simulated
asof join {{ ref('fct_booking_schedules') }} as schedules
    on snapshots.leg_id = schedules.leg_id and snapshots.known_at >= schedules.known_at
where
    snapshots.known_at <= {{ as_of() }}
    and snapshots.days_out <= 120
    and snapshots.departure_date - {{ as_of() }}::date between -56 and scope.decision_days
qualify
    snapshots.known_at
    = max(snapshots.known_at) over (partition by snapshots.leg_id, snapshots.days_out)
