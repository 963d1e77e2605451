select * from {{ source('marts', 'booking_time_weights') }}
