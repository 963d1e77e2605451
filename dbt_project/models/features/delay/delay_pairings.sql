-- Which arrival brought the aircraft of each past departure, and when that became known.

with sightings as (
    select *
    from {{ ref('delay_legs') }}
    where tail_number is not null and actual_at is not null and status in ('departed', 'arrived')
),

-- A tail's earlier movements are looked for on the same day and the day before.
earlier as (
    select *, unnest([actual_at::date, actual_at::date + 1]) as search_date
    from sightings
),

preceded as (
    select
        departures.airport,
        departures.is_simulated,
        departures.flight_id,
        departures.flight_date,
        departures.time_zone,
        departures.flight_key,
        departures.slot_key,
        earlier.flight_id as inbound_id,
        earlier.flight_key as inbound_key,
        earlier.slot_key as inbound_slot_key,
        earlier.is_departure as is_another_departure,
        earlier.actual_at as inbound_at,
        earlier.delay_minutes as inbound_delay_minutes,
        {{ minutes_between('earlier.scheduled_at', 'departures.scheduled_at') }} as ground_minutes,
        greatest(departures.known_at, earlier.known_at) as known_at
    from sightings as departures
    inner join earlier
        on
            departures.airport = earlier.airport
            and departures.is_simulated = earlier.is_simulated
            and departures.tail_number = earlier.tail_number
            and departures.actual_at::date = earlier.search_date
            and departures.actual_at > earlier.actual_at
    where departures.is_departure
),

-- The latest of the movements known first. If that is a departure, the inbound went unseen.
latest as (
    select * from preceded
    qualify row_number() over (
        partition by flight_id order by known_at, inbound_at desc, inbound_id
    ) = 1
)

select
    * exclude (is_another_departure, inbound_at, time_zone),
    {{ history_date('known_at', 'time_zone') }} as known_date
from latest
where not is_another_departure
