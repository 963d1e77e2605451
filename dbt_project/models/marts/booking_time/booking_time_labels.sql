{{ config(materialized='incremental') }}


{% set requested %}
    {{ is_stale('flight_date', 'booking_time') }}
    and flight_id in (select flight_id from {{ ref('booking_time_requests') }})
    and known_at <= {{ start_of('flight_date + ' ~ var('booking_time_label_days')) }}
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
