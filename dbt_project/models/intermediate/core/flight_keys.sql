-- The exceptions to "a flight is its carrier, number, route and date": arrivals that belong to a
-- flight seen from its origin, and numbers flown twice on one route and day.

{% set route = 'is_simulated, carrier, flight_number, origin, destination' %}

with numbered as (
    select * from {{ ref('repeated_numbers') }}
),

joined_and_numbered as (
    select
        joined_arrivals.* exclude (scheduled_arrival_at, gap_minutes),
        true as is_arrival_only,
        numbered.repeat_number
    from {{ ref('joined_arrivals') }} as joined_arrivals
    left join numbered
        on
            joined_arrivals.is_simulated = numbered.is_simulated
            and joined_arrivals.carrier = numbered.carrier
            and joined_arrivals.flight_number = numbered.flight_number
            and joined_arrivals.origin = numbered.origin
            and joined_arrivals.destination = numbered.destination
            and joined_arrivals.joined_key_at = numbered.key_at
),

exceptions as (
    select * from joined_and_numbered

    union all by name

    select
        * exclude (flight_date),
        false as is_arrival_only
    from numbered
)

select * exclude (is_arrival_only)
from exceptions
qualify row_number() over (
    partition by {{ route }}, key_at order by is_arrival_only desc, repeat_number
) = 1
