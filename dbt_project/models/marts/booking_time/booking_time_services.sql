{{ config(materialized='incremental') }}

select * exclude (known_at, scheduled_departure_at, month, day_of_month, holiday, days_from_holiday)
from {{ ref('booking_time_subjects') }}
where cutoff_at > {{ start_of('flight_date') }}
