-- Each request with its timetable, and with how such flights did in the eight whole weeks before
-- its cutoff.

{% set route = 'origin, destination' %}
{% set service = 'carrier, origin, destination, local_hour' %}
{% set in_window = 'week between cutoff_week - 8 and cutoff_week - 1' %}

with subjects as not materialized (
    select * from {{ ref('booking_time_flights') }}
),

weeks as not materialized (
    select * from {{ ref('booking_time_weeks') }}
),

holidays as (
    {{ days_near_holidays() }}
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
    case
        when route_block_minutes is not null
            then round(least(greatest(block_minutes - route_block_minutes, -30), 30), 2)
    end as block_over_route_minutes,
    round(ln(departures), 4) as origin_congestion,
    round(ln(arrivals), 4) as destination_congestion,
    -- Shrunk as if twenty more flights had been just like all the others.
    round(
        (service_delay_minutes - service_flights * usual_delay_minutes) / (service_flights + 20), 2
    ) as recent_excess_delay_minutes
from subjects
left join holidays using (flight_date)
left join all_history using (cutoff_week)
left join route_history using ({{ route }}, cutoff_week)
left join service_history using ({{ service }}, cutoff_week)
