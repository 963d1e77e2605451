{{ config(materialized='incremental') }}

-- A newer load that says "cancelled" also takes back an older one's arrival.
{% set reports %}
    select * from {{ ref('flight_reports') }}
    where arrival_status is not null or (departure_status = 'cancelled' and received_at is null)
{% endset %}

with newest as (
    {{ first_versions(
        reports,
        'loaded_at desc, actual_arrival_at desc nulls last, tail_number, arrival_gate',
        apart='received_at'
    ) }}
)

select
    flight_id,
    flight_date,
    arrival_status as status,
    actual_arrival_at,
    arrival_delay_minutes as delay_minutes,
    case
        when arrival_status = 'arrived' and arrival_basis is not null
            then coalesce({{ is_late('arrival_delay_minutes') }}, false)
    end as is_late,
    arrival_basis as basis,
    actual_elapsed_minutes,
    tail_number,
    arrival_gate as gate,
    aircraft_type,
    greatest(
        coalesce(
            received_at,
            actual_arrival_at,
            -- A diversion with no time of its own is known when the flight should have arrived.
            {{ plus_minutes(
                'coalesce(scheduled_arrival_at, scheduled_departure_at + interval 1 day)',
                'greatest(departure_delay_minutes, 0)'
            ) }}
        ),
        actual_arrival_at,
        actual_departure_at
    ) as known_at,
    loaded_at
from newest
where arrival_status is not null
