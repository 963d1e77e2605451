{{ config(materialized='incremental') }}

select * exclude (local_minute)
from {{ ref('booking_time_subjects') }}
where cutoff_at < {{ start_of('flight_date') }}
