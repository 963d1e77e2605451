{% set in_window %}
    flight_date >= (select min(first_date) from {{ source('control', 'delay_airports') }})
{% endset %}

with airports as (
    select * from {{ source('control', 'delay_airports') }}
),

schedules as (
    {{ latest_schedules(in_window) }}
),

departures as (
    select
        departures.*,
        airports.airport,
        airports.is_simulated,
        schedules.scheduled_departure_at,
        lag(departures.actual_departure_at) over (
            partition by airports.airport, departures.tail_number
            order by departures.actual_departure_at, departures.flight_id
        ) as previous_departure_at
    from ({{ best_outcomes('fct_departures', in_window) }}) as departures
    inner join schedules on departures.flight_id = schedules.flight_id
    inner join airports
        on schedules.origin = airports.airport and schedules.is_simulated = airports.is_simulated
    where departures.is_late is not null
),

arrivals as (
    select
        arrivals.*,
        airports.airport,
        schedules.scheduled_arrival_at
    from ({{ best_outcomes('fct_arrivals', in_window) }}) as arrivals
    inner join schedules on arrivals.flight_id = schedules.flight_id
    inner join airports
        on
            schedules.destination = airports.airport
            and schedules.is_simulated = airports.is_simulated
    where arrivals.status = 'arrived' and arrivals.tail_number is not null
    qualify row_number() over (
        partition by airports.airport, arrivals.tail_number, arrivals.actual_arrival_at
        order by arrivals.flight_id
    ) = 1
),

inbounds as (
    select
        departures.flight_id,
        arrivals.flight_id as inbound_id,
        {{ minutes_between('arrivals.scheduled_arrival_at', 'departures.scheduled_departure_at') }}
            as ground_minutes,
        arrivals.delay_minutes as inbound_delay_minutes
    from departures
    asof inner join arrivals
        on
            departures.airport = arrivals.airport
            and departures.tail_number = arrivals.tail_number
            and departures.actual_departure_at > arrivals.actual_arrival_at
    where
        arrivals.actual_arrival_at
        > greatest(departures.previous_departure_at, departures.actual_departure_at - interval 1 day)
)

select
    departures.flight_id,
    departures.flight_date,
    departures.airport,
    departures.is_simulated,
    departures.is_late,
    departures.delay_minutes,
    departures.basis,
    departures.actual_departure_at,
    departures.known_at,
    inbounds.* exclude (flight_id)
from departures
left join inbounds on departures.flight_id = inbounds.flight_id
