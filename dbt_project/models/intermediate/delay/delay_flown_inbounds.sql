{{ config(materialized='view') }}

-- ADS-B may hear only one end of a turn, so an aircraft is followed by each of its names.
with preceded as (
    select
        flight_id,
        moved_at,
        lag(moved_at) over in_turn as before_at,
        lag(is_departure) over in_turn as is_after_departure,
        lag(flight_id) over in_turn as inbound_id,
        {{ minutes_between('lag(scheduled_at) over in_turn', 'scheduled_at') }} as ground_minutes,
        lag(delay_minutes) over in_turn as inbound_delay_minutes
    from (
        select
            *,
            unnest(aircraft_names) as aircraft
        from {{ ref('delay_movements') }}
    ) as named
    where aircraft is not null and moved_at is not null
    window in_turn as (partition by airport, aircraft order by moved_at, is_departure, flight_id)
    qualify is_departure
)

-- A departure's inbound is its aircraft's previous movement, if that is an arrival within a day.
select * exclude (moved_at, before_at, is_after_departure)
from preceded
where before_at > moved_at - interval 1 day
qualify
    row_number() over (partition by flight_id order by before_at desc, inbound_id) = 1
    and not is_after_departure
