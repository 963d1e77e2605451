{% set in_window %}
    flight_date >= (select min(first_date) from {{ source('control', 'delay_airports') }})
{% endset %}

with airports as (
    select * from {{ source('control', 'delay_airports') }}
),

schedules as (
    {{ latest_schedules(in_window) }}
),

heard as (
    {{ known_facts('fct_flight_aircraft', in_window) }}
    qualify row_number() over (partition by flight_id, direction order by known_at desc) = 1
),

{% for direction, place in [('departure', 'origin'), ('arrival', 'destination')] %}
    {{ direction }}s as (
        select
            outcomes.*,
            airports.airport,
            airports.is_simulated,
            schedules.scheduled_{{ direction }}_at as scheduled_at,
            [heard.aircraft_id, outcomes.tail_number] as aircraft_names,
            coalesce(heard.movement_at, outcomes.actual_{{ direction }}_at) as moved_at
        from ({{ best_outcomes('fct_' ~ direction ~ 's', in_window) }}) as outcomes
        inner join schedules on outcomes.flight_id = schedules.flight_id
        inner join airports
            on
                schedules.{{ place }} = airports.airport
                and schedules.is_simulated = airports.is_simulated
        left join heard
            on outcomes.flight_id = heard.flight_id and heard.direction = '{{ direction }}'
        where outcomes.status in ('departed', 'arrived')
    ),
{% endfor %}

movements as (
    select
        *,
        true as is_departure
    from departures

    union all by name

    select
        *,
        false as is_departure
    from arrivals
),

-- ADS-B may hear only one end of a turn, so an aircraft is followed by each of its names.
preceded as (
    select
        flight_id,
        moved_at,
        lag(moved_at) over in_turn as before_at,
        lag(is_departure) over in_turn as is_after_departure,
        lag(flight_id) over in_turn as inbound_id,
        {{ minutes_between('lag(scheduled_at) over in_turn', 'scheduled_at') }} as ground_minutes,
        lag(delay_minutes) over in_turn as inbound_delay_minutes
    from (
        select
            *,
            unnest(aircraft_names) as aircraft
        from movements
    ) as named
    where aircraft is not null and moved_at is not null
    window in_turn as (partition by airport, aircraft order by moved_at, is_departure, flight_id)
    qualify is_departure
),

-- A departure's inbound is its aircraft's previous movement, if that is an arrival within a day.
inbounds as (
    select * exclude (moved_at, before_at, is_after_departure)
    from preceded
    where before_at > moved_at - interval 1 day
    qualify
        row_number() over (partition by flight_id order by before_at desc, inbound_id) = 1
        and not is_after_departure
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
where departures.is_late is not null
