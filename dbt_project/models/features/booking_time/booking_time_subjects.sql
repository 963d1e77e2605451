-- Each request with its timetable, and with how such flights did in the eight whole weeks before
-- its cutoff.

{% set route = 'origin, destination' %}
{% set service = 'carrier, origin, destination, local_hour' %}
{% set in_window = 'week between cutoff_week - 8 and cutoff_week - 1' %}
{% set flight_dates = 'select distinct flight_date from requests' %}
{% set cutoff_dates = 'select distinct cutoff_at::date from requests' %}
{% set around_requests = is_near('flight_date', flight_dates, -2, 2) %}
{% set before_cutoffs = is_near('flight_date', cutoff_dates, -70, 1) %}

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

holidays as (
    {{ days_near_holidays() }}
),

planned as not materialized (
    select
        *,
        epoch_us(scheduled_departure_at) // 3600000000 as departure_slot,
        epoch_us(scheduled_arrival_at) // 3600000000 as arrival_slot
    from ({{ timetable(around_requests) }})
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
    from planned
    group by all
),

arrival_slots as (
    select
        destination,
        arrival_slot,
        count(*) as arrivals
    from planned
    group by all
),

route_days as (
    select
        {{ route }},
        flight_date,
        sum(block_minutes) / count(*) as route_block_minutes
    from planned
    group by all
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
),

weeks as (
    select
        {{ service }},
        {{ week_number('known_at') }} as week,
        count(*) as flights,
        sum(elapsed_minutes)::bigint as elapsed_minutes,
        sum(capped_delay_minutes)::bigint as delay_minutes,
        max(known_at) as known_at
    from flown
    group by all
),

route_weeks as (
    select
        {{ route }},
        week,
        sum(flights)::bigint as flights,
        sum(elapsed_minutes)::bigint as elapsed_minutes,
        sum(delay_minutes)::bigint as delay_minutes,
        max(known_at) as known_at
    from weeks
    group by all
),

all_history as (
    select
        cutoff_week,
        sum(delay_minutes) / sum(flights) as usual_delay_minutes,
        max(known_at) as history_known_at
    from (select distinct cutoff_week from subjects) as cutoffs
    inner join route_weeks on {{ in_window }}
    group by all
),

route_history as (
    select
        {{ route }},
        cutoff_week,
        sum(elapsed_minutes) / sum(flights) as route_elapsed_minutes
    from (select distinct {{ route }}, cutoff_week from subjects)
    inner join route_weeks using ({{ route }})
    where {{ in_window }}
    group by all
),

service_history as (
    select
        {{ service }},
        cutoff_week,
        sum(flights) as service_flights,
        sum(delay_minutes) as service_delay_minutes
    from (select distinct {{ service }}, cutoff_week from subjects)
    inner join weeks using ({{ service }})
    where {{ in_window }}
    group by all
)

select
    flight_id,
    cutoff_at,
    flight_date,
    flight_number,
    scheduled_departure_at,
    greatest(known_at, history_known_at) as known_at,
    {{ service }},
    minute(local_departure)::integer as local_minute,
    local_hour // 4 as day_part,
    month(flight_date)::integer as month,
    day(flight_date)::integer as day_of_month,
    isodow(flight_date)::integer as weekday,
    holiday,
    days_from_holiday,
    case
        when route_elapsed_minutes is not null
            then round(least(greatest(block_minutes - route_elapsed_minutes, -40), 40), 2)
    end as padding_minutes,
    round(least(greatest(block_minutes - route_block_minutes, -30), 30), 2)
        as block_over_route_minutes,
    round(ln(departures), 4) as origin_congestion,
    round(ln(arrivals), 4) as destination_congestion,
    -- Shrunk as if twenty more flights had been just like all the others.
    round(
        (service_delay_minutes - service_flights * usual_delay_minutes) / (service_flights + 20), 2
    ) as recent_excess_delay_minutes
from subjects
inner join departure_slots using (origin, departure_slot)
inner join arrival_slots using (destination, arrival_slot)
inner join route_days using ({{ route }}, flight_date)
left join holidays using (flight_date)
left join all_history using (cutoff_week)
left join route_history using ({{ route }}, cutoff_week)
left join service_history using ({{ service }}, cutoff_week)
