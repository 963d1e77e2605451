{{ config(materialized='view') }}

-- A provider that gives no delay means on time, unless the runway time is later than any taxi
-- could explain.
{% set longest_taxi_minutes = 75 %}

with based as (
    select
        *,
        case
            when coalesce(departure_status, '') != 'departed' then null
            when status is null and estimated_departure_at is null and take_off_at is null then null
            when source = 'ist_board' then 'board_estimate'
            when
                has_departure_gate_delays and take_off_at is not null and (
                    departure_delay_minutes is not null
                    or {{ minutes_between('scheduled_departure_at', 'take_off_at') }}
                    <= {{ longest_taxi_minutes }}
                )
                then 'provider_delay'
        end as departure_basis,
        case
            when coalesce(arrival_status, '') != 'arrived' then null
            when source = 'ist_board' then if(estimated_arrival_at is null, null, 'board_estimate')
            when
                has_arrival_gate_delays and landing_at is not null and (
                    arrival_delay_minutes is not null
                    or {{ minutes_between('scheduled_arrival_at', 'landing_at') }} < 15
                )
                then 'provider_delay'
        end as arrival_basis
    from {{ ref('polled_versions') }}
),

measured as (
    select
        {% for end in ['departure', 'arrival'] %}
            case {{ end }}_basis
                when 'board_estimate' then estimated_{{ end }}_at
                when 'provider_delay'
                    then {{ plus_minutes('scheduled_' ~ end ~ '_at', end ~ '_delay_minutes') }}
            end as actual_{{ end }}_at,
        {% endfor %}
        *
    from based
)

select
    source,
    pull_id as snapshot_id,
    is_simulated,
    received_at,
    received_at as loaded_at,
    flight_date,
    carrier,
    flight_number,
    origin,
    destination,
    {% for end in ['departure', 'arrival'] %}
        scheduled_{{ end }}_at,
        estimated_{{ end }}_at,
        actual_{{ end }}_at,
        {{ minutes_between('scheduled_' ~ end ~ '_at', 'actual_' ~ end ~ '_at') }}
            as {{ end }}_delay_minutes,
        {{ end }}_status,
        {{ end }}_basis,
        {{ end }}_gate,
    {% endfor %}
    tail_number,
    aircraft_type
from measured
