select
    station,
    hour_at,
    (temperature_f - 32) / 1.8 as temperature_c,
    (dewpoint_f - 32) / 1.8 as dewpoint_c,
    wind_direction_degrees,
    wind_speed_mph / 1.15078 as wind_speed_kt,
    visibility_miles * 1609.344 as visibility_m,
    precipitation_inches * 25.4 as precipitation_mm,
    pressure_hpa,
    is_simulated,
    loaded_at
from {{ source('raw', 'hourly_weather') }}
where {{ is_stale('hour_at::date', 'weather') }}
