{{ config(materialized='view') }}

-- Receivers often lose an aircraft below a thousand feet, so this needs no report from the ground.
with finals as (
    select *
    from {{ ref('adsb_tracks') }}
    where
        height_ft <= least(2500, 600 + 450 * distance_nm) and distance_nm <= 8
        and coalesce(climb_fpm <= 0, seconds_before < 180 and height_before_ft > height_ft)
        and (height_after_ft is null or seconds_after > 180)
),

polls as (
    select * from {{ source('raw', 'pulls') }}
    where source = 'adsb' and outcome = 'complete'
)

-- A final approach is a landing once the aircraft is on the ground, or a poll three minutes on
-- finds it gone. A look after hours of silence shows nothing, and may be out of this run's reach.
select
    finals.*,
    'arrival' as direction,
    finals.seen_at + to_seconds(round(finals.minutes_away * 60)) as movement_at,
    least(polls.finished_at, if(finals.height_after_ft is null, finals.next_received_at, null))
        as known_at
from finals
asof left join polls
    on
        finals.airport = polls.airport and finals.is_simulated = polls.is_simulated
        and {{ plus_minutes('finals.seen_at', 3) }} <= polls.started_at
where
    least(polls.started_at, if(finals.height_after_ft is null, finals.next_received_at, null))
    <= {{ plus_minutes('finals.seen_at', 180) }}
