-- How busy the schedule was around each flight, as the schedule stood at the cutoff. A flight that
-- was cancelled later still counts.

{% set quarter_hour = 'epoch_ms(scheduled_at) // 900000' %}

with legs as (
    select
        *,
        {{ quarter_hour }} + nearby.step as quarter_hour
    from {{ ref('delay_legs') }}
    -- Departures count half an hour either side; arrivals for the hour and a half after them.
    cross join range(-2, 7) as nearby (step)
    where
        if(is_departure, nearby.step <= 2, nearby.step >= 1)
        and flight_date >= (select min(flight_date) - 2 from {{ ref('delay_subjects') }})
),

totals as (
    select
        group_key,
        schedule_known_at as known_at,
        (sum(count_if(is_departure)) over so_far)::integer as departures,
        (sum(count_if(not is_departure)) over so_far)::integer as arrivals
    from (
        select
            is_departure,
            schedule_known_at,
            unnest([
                hash({{ group_key('legs', 'airport') }}, quarter_hour),
                hash({{ group_key('legs', 'carrier', ['carrier']) }}, quarter_hour)
            ]) as group_key
        from legs
    ) as keyed
    group by group_key, schedule_known_at
    window so_far as (partition by group_key order by schedule_known_at rows unbounded preceding)
),

subjects as (
    select
        *,
        {{ quarter_hour | replace('scheduled_at', 'scheduled_departure_at') }} as quarter_hour
    from {{ ref('delay_subjects') }}
)

select
    subjects.flight_id,
    subjects.cutoff_at,
    {% for name in ['airport', 'carrier'] %}
        coalesce(of_{{ name }}.departures, 0) as {{ name }}_departures_nearby,
        coalesce(of_{{ name }}.arrivals, 0) as {{ name }}_arrivals_before,
    {% endfor %}
    greatest(of_airport.known_at, of_carrier.known_at) as known_at
from subjects
{% for name, columns in [('airport', []), ('carrier', ['carrier'])] %}
    asof left join totals as of_{{ name }}
        on
            hash({{ group_key('subjects', name, columns) }}, subjects.quarter_hour)
            = of_{{ name }}.group_key
            and subjects.cutoff_at >= of_{{ name }}.known_at
{% endfor %}
