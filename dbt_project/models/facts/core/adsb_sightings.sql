-- Receivers often lose an aircraft below a thousand feet, so neither rule needs a ground report.

{% set aircraft = 'is_simulated, airport, aircraft_id' %}

with positions as (
    select distinct on ({{ aircraft }}, seen_at) *
    from {{ source('raw', 'adsb_positions') }}
    where {{ is_stale('seen_at::date', 'flights', reach_days=2) }}
    order by received_at
),

tracks as (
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
),

-- Climbing out, with no flight just before: a go-around has its approach behind it.
take_offs as (
    select
        *,
        'departure' as direction,
        seen_at - to_seconds(round(minutes_away * 60)) as movement_at,
        if(climb_fpm is null, next_received_at, received_at) as known_at
    from tracks
    where
        height_ft <= 4000 and distance_nm <= 9
        and coalesce(climb_fpm >= 300, seconds_after < 180 and height_after_ft > height_ft + 100)
        and (height_before_ft is null or seconds_before > 600)
),

finals as (
    select *
    from tracks
    where
        height_ft <= least(2500, 600 + 450 * distance_nm) and distance_nm <= 8
        and coalesce(climb_fpm <= 0, seconds_before < 180 and height_before_ft > height_ft)
        and (height_after_ft is null or seconds_after > 180)
),

polls as (
    select * from {{ source('raw', 'pulls') }}
    where source = 'adsb' and outcome = 'complete'
),

-- A final approach is a landing once the aircraft is on the ground, or a poll three minutes on
-- finds it gone. A look after hours of silence shows nothing, and may be out of this run's reach.
landings as (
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
),

reported as (
    select
        flights.* exclude (received_at),
        flights.received_at as known_at,
        nullif(far.iata, flights.airport) as far_airport,
        -- OpenSky dates a flight by reception, which starts a little after take-off.
        if(flights.direction = 'departure', 2, 0) as lag_minutes
    from {{ source('raw', 'adsb_flights') }} as flights
    left join {{ source('reference', 'airports') }} as far on flights.far_station = far.icao
    where {{ is_stale('flights.movement_at::date', 'flights', reach_days=2) }}
),

everything as (
    select * from take_offs
    union all by name
    select * from landings
    union all by name
    select * from reported
),

sightings as (
    select
        {{ aircraft }},
        direction,
        {{ plus_minutes('movement_at', '-coalesce(lag_minutes, 0)') }} as movement_at,
        callsign,
        carrier,
        far_airport,
        min(known_at) as known_at
    from everything
    where known_at is not null
    group by all
),

marked as (
    select
        *,
        coalesce(movement_at - lag(movement_at) over (
            partition by {{ aircraft }}, direction order by movement_at, known_at, callsign
        ) > interval 20 minute, true) as is_new_movement
    from sightings
)

select
    * exclude (is_new_movement, known_at),
    greatest(known_at, movement_at) as known_at,
    hash({{ aircraft }}, direction, movement_at, callsign, far_airport) as sighting_id,
    hash({{ aircraft }}, direction, max(if(is_new_movement, movement_at, null)) over (
        partition by {{ aircraft }}, direction order by movement_at
    )) as movement_id
from marked
