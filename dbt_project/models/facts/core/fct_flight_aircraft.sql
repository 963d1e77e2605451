{{ config(materialized='incremental') }}

select
    * exclude (movement_id),
    known_at as loaded_at
from {{ ref('adsb_matches') }}
where {{ is_stale('flight_date', 'flights') }}
order by flight_date
