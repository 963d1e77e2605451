{{ config(materialized='view') }}

-- Climbing out, with no flight just before: a go-around has its approach behind it.
-- Receivers often lose an aircraft below a thousand feet, so this needs no report from the ground.
select
    *,
    'departure' as direction,
    seen_at - to_seconds(round(minutes_away * 60)) as movement_at,
    if(climb_fpm is null, next_received_at, received_at) as known_at
from {{ ref('adsb_tracks') }}
where
    height_ft <= 4000 and distance_nm <= 9
    and coalesce(climb_fpm >= 300, seconds_after < 180 and height_after_ft > height_ft + 100)
    and (height_before_ft is null or seconds_before > 600)
