select
    leg_id,
    departure_date,
    days_out,
    bookings,
    capacity,
    is_simulated,
    {{ start_of('departure_date - days_out') }} as known_at,
    loaded_at
from {{ ref('booking_curve_rows') }}
where leg_id is not null
qualify row_number() over (
    partition by leg_id, days_out order by loaded_at desc, bookings desc, capacity desc
) = 1
