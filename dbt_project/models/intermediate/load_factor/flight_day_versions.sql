{{ config(materialized='view') }}

select
    flight_days.* exclude (exported_date),
    coalesce(flight_days.exported_date, exports.export_date) as export_date,
    exports.is_guessed as is_export_date_guessed
from {{ ref('stg_flight_days') }} as flight_days
inner join {{ ref('booking_exports') }} as exports using (batch_id, is_simulated)
