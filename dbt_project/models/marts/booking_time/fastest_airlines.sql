{{ config(materialized='incremental') }}

{% set route_month = 'over (partition by origin, destination, month_date)' %}

with flights as not materialized (
    select
        *,
        date_trunc('month', flight_date)::date as month_date
    from {{ ref('flights') }}
    where
        {{ is_stale("date_trunc('month', flight_date)::date", 'booking_time_months') }}
        and not is_simulated
        and actual_elapsed_minutes + departure_delay_minutes + arrival_delay_minutes is not null
),

airports as (
    select * from {{ source('reference', 'airports') }}
),

flown_routes as (
    select distinct
        origin,
        destination
    from flights
),

routes as (
    select
        origin,
        destination,
        {{ miles_between('origins', 'destinations') }} as miles,
        -- The short way round, for routes that cross the date line.
        (origins.longitude - destinations.longitude + 540) % 360 - 180 as degrees_west,
        0.117 * miles + 0.517 * degrees_west + 20 as target_minutes
    from flown_routes
    inner join airports as origins on origin = origins.iata
    inner join airports as destinations on destination = destinations.iata
),

totals as (
    select
        origin,
        destination,
        month_date,
        carrier,
        any_value(target_minutes) as target_minutes,
        count(*)::integer as flights,
        sum(actual_elapsed_minutes)::bigint as total_minutes,
        sum(actual_elapsed_minutes::bigint * actual_elapsed_minutes)::bigint
            as total_squared_minutes,
        sum(departure_delay_minutes + arrival_delay_minutes)::bigint as total_delay_minutes
    from flights
    inner join routes using (origin, destination)
    -- No airliner averages 780 mph from gate to gate, or dawdles for this long.
    where actual_elapsed_minutes between 5 + miles / 13 and 2 * target_minutes + 240
    group by all
),

timed as (
    select
        *,
        total_minutes / flights as average_minutes,
        target_minutes
        + sum(total_delay_minutes) {{ route_month }} / sum(flights) {{ route_month }}
            as typical_minutes,
        average_minutes - typical_minutes as time_added_minutes,
        1.96 * sqrt(
            greatest(total_squared_minutes - total_minutes * average_minutes, 0)
            / nullif(flights - 1, 0) / flights
        ) as margin_minutes,
        flights < 20 as has_few_flights
    from totals
)

select
    * exclude (margin_minutes),
    time_added_minutes - margin_minutes as low_minutes,
    time_added_minutes + margin_minutes as high_minutes,
    row_number() over (
        partition by origin, destination, month_date
        order by has_few_flights, time_added_minutes, carrier
    )::integer as rank
from timed
