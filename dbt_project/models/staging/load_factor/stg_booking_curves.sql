select
    departure_date,
    flight_no,
    {{ tidy_route('route') }} as route,
    leg,
    days_out,
    round(bookings)::integer as bookings,
    if(capacity between 1 and 1e5, capacity, null)::integer as capacity,
    departure_date - days_out as snapshot_date,
    batch_id,
    loaded_at,
    is_simulated or coalesce(says_simulated, false) as is_simulated
from {{ source('raw', 'booking_curves') }}
