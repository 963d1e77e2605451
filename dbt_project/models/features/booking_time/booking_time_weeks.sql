-- How each carrier's flights of each route and hour did, by the week in which that became known.
{% set service = 'carrier, origin, destination, local_hour' %}
{% set cutoff_dates = 'select distinct cutoff_at::date from requests' %}
{% set before_cutoffs = is_near(
    'flight_date', cutoff_dates, '-' ~ var('booking_time_lookback_days'), 1
) %}

with requests as (
    select * from {{ ref('booking_time_requests') }}
),

airports as (
    select * from {{ source('reference', 'airports') }}
),

arrivals as (
    select * from {{ ref('fct_arrivals') }}
    where {{ before_cutoffs }}
),

departures as (
    select * from {{ ref('fct_departures') }}
    where {{ before_cutoffs }}
),

-- An archive has one version of each outcome, which is known as it happens.
flown as (
    select
        past.carrier,
        past.origin,
        past.destination,
        hour(timezone(airports.time_zone, past.scheduled_departure_at))::integer as local_hour,
        past.block_minutes + arrivals.delay_minutes - departures.delay_minutes as elapsed_minutes,
        least(departures.delay_minutes, 45) as capped_delay_minutes,
        greatest(arrivals.known_at, departures.known_at) as known_at
    from ({{ timetable(before_cutoffs) }}) as past
    inner join arrivals on past.flight_id = arrivals.flight_id
    inner join departures on past.flight_id = departures.flight_id
    inner join airports on past.origin = airports.iata
    where
        arrivals.known_at = arrivals.actual_arrival_at
        and departures.known_at = departures.actual_departure_at
        and abs(arrivals.delay_minutes) + abs(departures.delay_minutes) < 4 * 1440
        and arrivals.known_at < {{ start_of('past.flight_date + 7') }}
)

select
    {{ service }},
    {{ week_number('known_at') }} as week,
    count(*) as flights,
    sum(elapsed_minutes)::bigint as elapsed_minutes,
    sum(capped_delay_minutes)::bigint as delay_minutes,
    max(known_at) as known_at
from flown
group by all
