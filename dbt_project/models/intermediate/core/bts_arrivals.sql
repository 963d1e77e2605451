{{ config(materialized='view') }}

{% set local_arrival %}
    flight_date + to_minutes({{ nearest_by_days(
        'due_in_or_derived',
        'epoch(timezone(destination_zone, scheduled_departure_at) - flight_date::timestamp) / 60 + '
        ~ usual_block_minutes('miles')
    ) }})
{% endset %}

with scheduled_arrivals as (
    select
        *,
        case
            when scheduled_elapsed_minutes > 0
                then {{ plus_minutes('scheduled_departure_at', 'scheduled_elapsed_minutes') }}
            else timezone(destination_zone, {{ local_arrival }})
        end as scheduled_arrival_at
    from {{ ref('bts_departures') }}
)

{% set local_due = 'timezone(destination_zone, scheduled_arrival_at)' %}
{% set local_came %}
{{ local_due }} + to_minutes({{ nearest_by_days(
        'came_in - (epoch(' ~ local_due ~ ')::bigint // 60 % 1440)',
        'coalesce(departure_delay, 0) + 240'
    ) }})
{% endset %}

select
    *,
    coalesce(
        given_arrival_delay,
        least(
            {{ minutes_between(
                'scheduled_arrival_at', 'timezone(destination_zone, ' ~ local_came ~ ')'
            ) }},
            arrival_delay_floored_minutes
        )
    ) as arrival_delay,
    -- A file cannot know the fate of a flight that was still to come when it was loaded.
    coalesce(is_cancelled, false) and scheduled_departure_at < loaded_at as was_cancelled
from scheduled_arrivals
