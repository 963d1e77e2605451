{% set in_window %}
    flight_date >= (select min(first_date) from {{ source('control', 'delay_airports') }})
{% endset %}

with departures as (
    {{ best_outcomes('fct_departures', in_window) }}
),

schedules as (
    {{ latest_schedules(in_window) }}
)

select
    departures.flight_id,
    departures.flight_date,
    airports.airport,
    airports.is_simulated,
    departures.is_late,
    departures.delay_minutes,
    departures.basis,
    departures.actual_departure_at,
    departures.known_at
from departures
inner join schedules on departures.flight_id = schedules.flight_id
inner join {{ source('control', 'delay_airports') }} as airports
    on schedules.origin = airports.airport and schedules.is_simulated = airports.is_simulated
where departures.is_late is not null
