{{ config(materialized='incremental') }}

select * exclude (loaded_at)
from {{ ref('fct_weather') }}
where {{ is_stale('observed_date', 'weather_as_of') }} and known_at <= {{ as_of() }}
