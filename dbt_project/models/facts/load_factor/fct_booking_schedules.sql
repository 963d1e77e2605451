-- The first word on a leg counts as its schedule. A later export that changes it, say for another
-- aircraft, is known from that export's day.

with versions as (
    select * from {{ ref('flight_day_versions') }}
    where not is_repeat
    qualify row_number() over (partition by leg_id, stated_date order by loaded_at desc) = 1
),

dated as (
    select
        *,
        departure_date - 730 as known_date,
        false as is_known_cancelled
    from versions
    qualify stated_date = min(stated_date) over (partition by leg_id)

    union all

    select
        *,
        stated_date as known_date,
        is_cancelled as is_known_cancelled
    from versions
    where stated_date > departure_date - 730 and stated_date <= departure_date
)

select
    leg_id,
    departure_date,
    flight_no,
    route,
    leg,
    market,
    capacity,
    holiday,
    event,
    seasonality,
    competitor_capacity,
    is_known_cancelled as is_cancelled,
    is_simulated,
    {{ start_of('known_date') }} as known_at,
    loaded_at
from dated
