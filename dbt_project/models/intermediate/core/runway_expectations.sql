-- Matching by the scheduled time would hand a late flight's aircraft to the next departure, and
-- hide the delay. So each version carries its best guess, and how far off that may be.

with ends as (
    {% for end, airport, far, runway, taxi in [
        ('departure', 'origin', 'destination', 'take_off_at', 18),
        ('arrival', 'destination', 'origin', 'landing_at', -8),
    ] %}
        select
            schedules.flight_id,
            schedules.flight_date,
            versions.is_simulated,
            versions.{{ airport }} as airport,
            versions.direction,
            versions.carrier,
            versions.flight_number,
            versions.callsign,
            versions.{{ far }} as far_airport,
            versions.{{ runway }} as runway_at,
            {{ plus_minutes(
                'coalesce(versions.estimated_' ~ end ~ '_at, versions.scheduled_' ~ end ~ '_at)',
                taxi
            ) }} as guessed_at,
            versions.{{ end }}_status is not null as is_over,
            coalesce(versions.status = 'cancelled', false) as is_cancelled,
            versions.received_at as known_at
        from {{ ref('polled_versions') }} as versions
        inner join {{ ref('fct_schedules') }} as schedules
            on
                versions.received_at = schedules.known_at
                and versions.scheduled_{{ end }}_at = schedules.scheduled_{{ end }}_at
                and versions.is_simulated = schedules.is_simulated
                and versions.carrier = schedules.carrier
                and versions.flight_number is not distinct from schedules.flight_number
                and versions.origin = schedules.origin
                and versions.destination = schedules.destination
        where versions.direction = '{{ end }}'
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select
    * exclude (runway_at, guessed_at, callsign),
    last_value(callsign ignore nulls) over versions as callsign,
    coalesce(last_value(runway_at ignore nulls) over versions, guessed_at) as expected_at,
    case
        when count(runway_at) over versions > 0 then 1.5
        when is_over then 6
        else 10
    end as spread_minutes,
    coalesce(lead(known_at) over versions, 'infinity') as replaced_at
from ends
window versions as (partition by flight_id, direction order by known_at, guessed_at)
