{{ config(materialized='view') }}

-- The schedules in reach. A flight with no scheduled arrival yet also gets one from each of its
-- earlier days, known once that day's is. delay_legs takes whichever was known first.

{% set days = var('delay_timetable_days') %}

with schedules as not materialized (
    select * from {{ ref('fct_schedules') }}
    where {{ in_reach() }}
),

lacking as (
    select
        schedules.*,
        schedules.flight_date - earlier.days::integer as earlier_date
    from schedules
    cross join range(1, {{ days }} + 1) as earlier (days)
    where
        schedules.scheduled_departure_at is not null
        and schedules.scheduled_arrival_at is null
        and schedules.destination in (select airport from {{ ref('delay_subjects') }})
)

select
    *,
    0 as borrowed_days
from schedules

union all by name

select
    lacking.* exclude (earlier_date, scheduled_arrival_at, known_at),
    {{ plus_minutes(
        'lacking.scheduled_departure_at',
        minutes_between('earlier.scheduled_departure_at', 'earlier.scheduled_arrival_at')
    ) }} as scheduled_arrival_at,
    greatest(lacking.known_at, earlier.known_at) as known_at,
    lacking.flight_date - earlier.flight_date as borrowed_days
from lacking
inner join {{ ref('fct_schedules') }} as earlier
    on
        lacking.earlier_date = earlier.flight_date
        and lacking.is_simulated = earlier.is_simulated
        and lacking.carrier = earlier.carrier
        and lacking.flight_number = earlier.flight_number
        and lacking.origin = earlier.origin
        and lacking.destination = earlier.destination
where earlier.scheduled_arrival_at > earlier.scheduled_departure_at
