{{ config(materialized='view') }}

-- What each flight adds to the counters of delay and backlog, and when that became known.
with legs as (
    select
        *,
        {{ plus_minutes('scheduled_at', 240) }} as given_up_at,
        least(given_up_at, known_at, if(departure_status = 'cancelled', departure_known_at, null))
            as settled_at,
        greatest({{ plus_minutes('scheduled_at', 10) }}, schedule_known_at) as overdue_at
    from {{ ref('delay_legs') }}
    where flight_date >= (select min(cutoff_at)::date - 5 from {{ ref('delay_subjects') }})
)

-- A fact that arrives a day late says nothing about the present. `away` is a flight's other end.
{% set group = 'airport, is_simulated, carrier, other_airport' %}
{% set is_timely = '< scheduled_at + interval 1 day' %}

select
    {{ group }},
    departure_known_at as known_at,
    (is_departure and is_late is not null)::integer as departed,
    if(is_departure, {{ winsorised('delay_minutes') }}, 0) as departure_minutes,
    (departure_status = 'cancelled')::integer as cancelled,
    (not is_departure and departure_delay_minutes is not null)::integer as away,
    if(is_departure, 0, {{ winsorised('departure_delay_minutes') }}) as away_minutes
from legs
where departure_known_at {{ is_timely }}

union all by name

select
    {{ group }},
    arrival_known_at as known_at,
    (not is_departure)::integer as arrived,
    if(is_departure, 0, {{ winsorised('arrival_delay_minutes') }}) as arrival_minutes,
    is_departure::integer as away,
    if(is_departure, {{ winsorised('arrival_delay_minutes') }}, 0) as away_minutes
from legs
where arrival_known_at {{ is_timely }} and arrival_delay_minutes is not null

union all by name

select
    {{ group }},
    if(change.step = 1, overdue_at, settled_at) as known_at,
    if(is_departure, change.step, 0) as departures_overdue,
    if(is_departure, 0, change.step) as arrivals_overdue
from legs
cross join (values (1), (-1)) as change (step)
where overdue_at < settled_at

union all by name

select
    {{ group }},
    if(change.step = 1, departure_known_at, settled_at) as known_at,
    change.step as inbound_late
from legs
cross join (values (1), (-1)) as change (step)
where not is_departure and departure_delay_minutes >= 20 and departure_known_at < settled_at
