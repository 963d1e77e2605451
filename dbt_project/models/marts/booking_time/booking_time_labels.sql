{{ config(materialized='incremental') }}

-- A day's labels close four days after its start, so that they stop changing with the as-of time.

{% set requested %}
    flight_date in (select day from {{ source('control', 'booking_time_days') }})
    and flight_id in (select flight_id from {{ ref('booking_time_requests') }})
    and known_at <= {{ start_of('flight_date + 4') }}
{% endset %}

select
    flight_id,
    flight_date,
    is_late,
    basis,
    actual_arrival_at,
    known_at
from ({{ best_outcomes('fct_arrivals', requested) }})
where is_late is not null
