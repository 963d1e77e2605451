{{ config(materialized='incremental') }}

select
    * exclude (scheduled_arrival_at, station, country, local_departure),
    {{ minutes_between('cutoff_at', 'scheduled_departure_at') }} as horizon_minutes,
    hour(local_departure)::integer as local_hour,
    (hour(local_departure) * 60 + minute(local_departure))::integer as local_minute_of_day,
    isodow(local_departure)::integer as weekday
from {{ ref('delay_subjects') }}
