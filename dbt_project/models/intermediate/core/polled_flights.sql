{{ config(materialized='view') }}
{% set listing = 'source, is_simulated, direction, carrier, flight_number, origin, destination' %}

with timed as (
    select
        polls.*,
        timezone(origins.time_zone, polls.scheduled_departure_local) as scheduled_departure_at,
        timezone(origins.time_zone, polls.estimated_departure_local) as estimated_departure_at,
        timezone(origins.time_zone, polls.take_off_local) as take_off_at,
        timezone(destinations.time_zone, polls.scheduled_arrival_local) as scheduled_arrival_at,
        timezone(destinations.time_zone, polls.estimated_arrival_local) as estimated_arrival_at,
        timezone(destinations.time_zone, polls.landing_local) as landing_at,
        coalesce(origins.time_zone, destinations.time_zone) as origin_zone,
        coalesce(
            scheduled_departure_at,
            {{ plus_minutes(
                'scheduled_arrival_at',
                '-' ~ usual_block_minutes(miles_between('origins', 'destinations'))
            ) }}
        ) as leaves_at
    from {{ source('raw', 'flight_polls') }} as polls
    left join {{ source('reference', 'airports') }} as origins on polls.origin = origins.iata
    left join {{ source('reference', 'airports') }} as destinations
        on polls.destination = destinations.iata
    where {{ is_stale('polls.listed_date', 'flights', var('flight_reach_days')) }}
)

-- A flight keeps the date that it was first seen with. The bound guards against an id that the
-- source gives to the same number on another day.
select
    *,
    timezone(origin_zone, arg_min(leaves_at, received_at) over (
        partition by {{ listing }}, provider_id order by epoch(leaves_at)
        range between {{ 18 * 3600 }} preceding and {{ 18 * 3600 }} following
    ))::date as flight_date,
    {{ minutes_between(
        'coalesce(estimated_departure_at, scheduled_departure_at)', 'received_at'
    ) }} as minutes_past
from timed
where leaves_at is not null
