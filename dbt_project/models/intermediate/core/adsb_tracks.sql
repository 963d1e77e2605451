{% set aircraft = 'is_simulated, airport, aircraft_id' %}

with positions as (
    select distinct on ({{ aircraft }}, seen_at) *
    from {{ source('raw', 'adsb_positions') }}
    where {{ is_stale('seen_at::date', 'flights', var('flight_reach_days')) }}
    order by received_at
)

select
    *,
    lag(height_ft) over track as height_before_ft,
    lead(height_ft) over track as height_after_ft,
    epoch(seen_at - lag(seen_at) over track) as seconds_before,
    epoch(lead(seen_at) over track - seen_at) as seconds_after,
    lead(received_at) over track as next_received_at,
    -- Minutes between this position and the runway, at its rate of climb or descent.
    least(greatest(height_ft, 0) / greatest(abs(climb_fpm), 700), 5) as minutes_away
from positions
window track as (partition by {{ aircraft }} order by seen_at)
