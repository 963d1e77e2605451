select
    leg_id,
    departure_date,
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
qualify row_number() over (partition by leg_id order by stated_date desc, loaded_at desc) = 1
