-- How each group of departures does with time to spare, and how fast it turns with none.
-- The first is its own punctuality, free of the luck of its inbounds.

with turns as (
    select
        legs.*,
        greatest(pairings.known_date, legs.known_date, inbounds.known_date) as paired_date,
        pairings.ground_minutes - coalesce(inbounds.delay_minutes, 0) as slack_minutes,
        slack_minutes >= 60 as is_loose,
        slack_minutes < 40 as is_tight,
        least({{ winsorised('legs.delay_minutes') }}, 30) as own_minutes,
        least(slack_minutes + legs.delay_minutes, 100) as turn_minutes
    from {{ ref('delay_pairings') }} as pairings
    inner join {{ ref('delay_legs') }} as legs using (airport, flight_id)
    inner join {{ ref('delay_legs') }} as inbounds
        on pairings.airport = inbounds.airport and pairings.inbound_id = inbounds.flight_id
    where
        legs.is_late is not null and inbounds.is_late is not null
        and paired_date <= legs.flight_date + 3
),

daily as (
    select
        group_key,
        paired_date,
        count_if(is_loose)::integer as loose_turns,
        coalesce(sum(own_minutes) filter (is_loose), 0)::integer as own_minutes,
        count(turn_minutes) filter (is_tight)::integer as tight_turns,
        coalesce(sum(turn_minutes) filter (is_tight), 0)::integer as turn_minutes
    from (
        select
            *,
            unnest([
                {% for name in ['slot', 'route', 'carrier'] %}
                    {{ group_key('turns', name, record_groups()[name]) }},
                {% endfor %}
            ]) as group_key
        from turns
    ) as grouped
    group by group_key, paired_date
),

ages as (
    select
        *,
        {{ recency('age_days', 21) }}::bigint as weight
    from {{ days_before_cutoffs(var('delay_history_days')) }}
)

select
    daily.group_key,
    ages.history_date,
{% for column in ['loose_turns', 'own_minutes', 'tight_turns', 'turn_minutes'] %}
    sum(ages.weight * daily.{{ column }}) / 1000 as {{ column }}{{ ',' if not loop.last }}
{% endfor %}
from daily
inner join ages on daily.paired_date = ages.known_date
group by daily.group_key, ages.history_date
