{{ config(materialized='incremental') }}

-- The table gives only the hour. A US report is made at :53, and takes a while to arrive.

select
    station,
    hour_at::date as observed_date,
    hour_at as observed_at,
    round(temperature_c, 1) as temperature_c,
    round(dewpoint_c, 1) as dewpoint_c,
    wind_direction_degrees::integer as wind_direction_degrees,
    round(wind_speed_kt, 1) as wind_speed_kt,
    null::double as wind_gust_kt,
    round(visibility_m) as visibility_m,
    null::integer as ceiling_ft,
    round(precipitation_mm, 2) as precipitation_mm,
    pressure_hpa,
    null::varchar as present_weather,
    is_simulated,
    {{ plus_minutes('hour_at', 70) }} as known_at,
    loaded_at
from {{ ref('stg_hourly_weather') }}
qualify row_number() over (
    partition by station, is_simulated, hour_at
    order by loaded_at desc, visibility_m, wind_speed_kt, temperature_c
) = 1
