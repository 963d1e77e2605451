{{ config(materialized='incremental') }}

with subjects as (
    select * from {{ ref('delay_subjects') }}
),

holidays as (
    select
        holidays.country,
        holidays.holiday_date + nearby.days::integer as flight_date,
        min(abs(nearby.days))::integer as days_from_holiday
    from {{ source('reference', 'holidays') }} as holidays
    cross join range(-2, 3) as nearby (days)
    group by all
)

select
    subjects.flight_id,
    subjects.cutoff_at,
    subjects.flight_date,
    subjects.airport,
    subjects.is_simulated,
    subjects.scheduled_departure_at,
    greatest(subjects.known_at, congestion.known_at, weather.known_at, updates.known_at)
        as known_at,
    {{ minutes_between('subjects.cutoff_at', 'subjects.scheduled_departure_at') }}
        as horizon_minutes,
    subjects.carrier,
    subjects.flight_number,
    subjects.other_airport as destination,
    subjects.distance_miles,
    subjects.local_hour,
    (subjects.local_hour * 60 + minute(subjects.local_at))::integer as local_minute_of_day,
    subjects.weekday,
    coalesce(holidays.days_from_holiday, 3) as days_from_holiday,
    {{ minutes_between('subjects.scheduled_departure_at', 'updates.estimated_departure_at') }}
        as estimated_delay_minutes,
    of_flight.flights as flight_record_size,
    {% for name in record_groups() if name != 'airport' and 'weekday' not in name %}
        of_{{ name }}.excess_minutes as {{ name }}_excess_minutes,
        of_{{ name }}.recent_excess_minutes as {{ name }}_recent_excess_minutes,
    {% endfor %}
    {% for name in ['flight', 'slot', 'route'] %}
        of_{{ name }}.excess_late_share as {{ name }}_excess_late_share,
    {% endfor %}
    {% for total, count in [('own_minutes', 'loose_turns'), ('turn_minutes', 'tight_turns')] %}
        -- The slot's own mean, shrunk toward its route's, and that toward its carrier's.
        ((
            coalesce(turns_of_slot.{{ total }}, 0) + 5 * (
                coalesce(turns_of_route.{{ total }}, 0)
                + 5 * turns_of_carrier.{{ total }} / nullif(turns_of_carrier.{{ count }}, 0)
            ) / (coalesce(turns_of_route.{{ count }}, 0) + 5)
        ) / (coalesce(turns_of_slot.{{ count }}, 0) + 5))::float as usual_{{ total }},
    {% endfor %}
    ((coalesce(turns_of_slot.tight_turns, 0) + 0.5) / (coalesce(of_slot.flights, 0) + 3))::float
        as pressed_share,
    of_flight_weekday.excess_minutes as flight_weekday_excess_minutes,
    of_hours_weekday.excess_minutes - of_hour.excess_minutes as hour_weekday_excess_minutes,
    of_weekday.minutes - of_airport.minutes as weekday_excess_minutes,
    of_airport.recent_late_share as airport_recent_late_share,
    conditions.* exclude (flight_id, cutoff_at),
    congestion.* exclude (flight_id, cutoff_at, known_at),
    weather.* exclude (flight_id, cutoff_at, known_at)
from subjects
inner join {{ ref('delay_conditions') }} as conditions using (flight_id, cutoff_at)
inner join {{ ref('delay_congestion') }} as congestion using (flight_id, cutoff_at)
left join {{ ref('delay_weather') }} as weather using (flight_id, cutoff_at)
left join holidays using (country, flight_date)
{{ join_updates('subjects.flight_id', 'subjects.cutoff_at') }}
{% for name, columns in record_groups().items() %}
    left join {{ ref('delay_records') }} as of_{{ name }}
        on
            {{ group_key('subjects', name, columns) }} = of_{{ name }}.group_key
            and subjects.history_date = of_{{ name }}.history_date
{% endfor %}
{% for name in ['slot', 'route', 'carrier'] %}
    left join {{ ref('delay_turn_records') }} as turns_of_{{ name }}
        on
            {{ group_key('subjects', name, record_groups()[name]) }} = turns_of_{{ name }}.group_key
            and subjects.history_date = turns_of_{{ name }}.history_date
{% endfor %}
