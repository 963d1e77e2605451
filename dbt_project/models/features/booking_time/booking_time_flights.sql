-- Each request with its timetable, and how busy that is around it.
{% set route = 'origin, destination' %}
{% set flight_dates = 'select distinct flight_date from requests' %}
{% set reach = var('flight_reach_days') %}
{% set around_requests = is_near('flight_date', flight_dates, '-' ~ reach, reach) %}

with requests as (
    select * from {{ ref('booking_time_requests') }}
),

airports as (
    select * from {{ source('reference', 'airports') }}
),

{% set slots %}
    epoch_us(scheduled_departure_at) // 3600000000 as departure_slot,
    epoch_us(scheduled_arrival_at) // 3600000000 as arrival_slot
{% endset %}

planned as not materialized (
    select
        *,
        {{ slots }}
    from ({{ timetable(around_requests) }})
),

-- The other flights count only by the times that were listed, whatever became of them.
listed as not materialized (
    select
        *,
        {{ slots }},
        {{ minutes_between('scheduled_departure_at', 'scheduled_arrival_at') }} as block_minutes
    from {{ ref('fct_schedules') }}
    where {{ around_requests }} and {{ is_published_ahead() }}
),

subjects as (
    select
        planned.*,
        requests.cutoff_at,
        {{ week_number('requests.cutoff_at') }} as cutoff_week,
        timezone(airports.time_zone, planned.scheduled_departure_at) as local_departure,
        hour(local_departure)::integer as local_hour
    from requests
    inner join planned on requests.flight_id = planned.flight_id
    inner join airports on planned.origin = airports.iata
),

departure_slots as (
    select
        origin,
        departure_slot,
        count(*) as departures
    from listed
    group by all
),

arrival_slots as (
    select
        destination,
        arrival_slot,
        count(*) as arrivals
    from listed
    group by all
),

route_days as (
    select
        {{ route }},
        flight_date,
        sum(block_minutes) / count(block_minutes) as route_block_minutes
    from listed
    group by all
)

select
    subjects.*,
    departure_slots.departures,
    arrival_slots.arrivals,
    route_days.route_block_minutes
from subjects
left join departure_slots using (origin, departure_slot)
left join arrival_slots using (destination, arrival_slot)
left join route_days using ({{ route }}, flight_date)
