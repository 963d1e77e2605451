select
    leg_id,
    departure_date,
    flight_no,
    route,
    leg,
    capacity,
    is_cancelled,
    passengers,
    load_factor,
    bookings_final,
    cancellations,
    fare_level,
    avg_fare,
    revenue,
    competitor_price,
    is_simulated,
    {{ start_of('departure_date + 1') }} as known_at,
    loaded_at
from {{ ref('flight_day_versions') }}
where not is_repeat and (is_cancelled or load_factor is not null)
-- All that is said after departure is equally late, and there the newest load wins.
qualify row_number() over (
    partition by leg_id order by least(export_date, departure_date + 1) desc, loaded_at desc
) = 1
