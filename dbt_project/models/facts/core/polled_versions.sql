{% set listing = 'source, is_simulated, direction, carrier, flight_number, origin, destination' %}

with timed as (
    select
        polls.*,
        timezone(origins.time_zone, polls.scheduled_departure_local) as scheduled_departure_at,
        timezone(origins.time_zone, polls.estimated_departure_local) as estimated_departure_at,
        timezone(origins.time_zone, polls.take_off_local) as take_off_at,
        timezone(destinations.time_zone, polls.scheduled_arrival_local) as scheduled_arrival_at,
        timezone(destinations.time_zone, polls.estimated_arrival_local) as estimated_arrival_at,
        timezone(destinations.time_zone, polls.landing_local) as landing_at,
        coalesce(origins.time_zone, destinations.time_zone) as origin_zone,
        coalesce(
            scheduled_departure_at,
            {{ plus_minutes(
                'scheduled_arrival_at',
                '-' ~ usual_block_minutes(miles_between('origins', 'destinations'))
            ) }}
        ) as leaves_at
    from {{ source('raw', 'flight_polls') }} as polls
    left join {{ source('reference', 'airports') }} as origins on polls.origin = origins.iata
    left join {{ source('reference', 'airports') }} as destinations
        on polls.destination = destinations.iata
    where {{ is_stale('polls.listed_date', 'flights', reach_days=2) }}
),

-- A flight keeps the date that it was first seen with. The bound guards against an id that the
-- source gives to the same number on another day.
dated as (
    select
        *,
        timezone(origin_zone, arg_min(leaves_at, received_at) over (
            partition by {{ listing }}, provider_id order by epoch(leaves_at)
            range between {{ 18 * 3600 }} preceding and {{ 18 * 3600 }} following
        ))::date as flight_date,
        {{ minutes_between(
            'coalesce(estimated_departure_at, scheduled_departure_at)', 'received_at'
        ) }} as minutes_past
    from timed
    where leaves_at is not null
),

-- A board may never say "departed", so time has to tell. Only a row received after the flight
-- left counts: one last seen boarding has no outcome.
judged as (
    select
        *,
        case
            when status = 'cancelled' then 'cancelled'
            when scheduled_departure_at is null then null
            when take_off_at <= received_at or status in ('landed', 'diverted') then 'departed'
            when source != 'ist_board' then null
            when status = 'departed' and minutes_past >= 0 then 'departed'
            when status = 'gate_closed' and minutes_past >= 20 then 'departed'
            when status is null and minutes_past >= 60 then 'departed'
        end as departure_status,
        case
            when status = 'diverted' then 'diverted'
            when status = 'cancelled' or scheduled_arrival_at is null then null
            when status = 'landed' or landing_at <= received_at then 'arrived'
        end as arrival_status,
        hash(
            departure_status, arrival_status, scheduled_departure_at, estimated_departure_at,
            take_off_at, departure_delay_minutes, has_departure_gate_delays, departure_gate,
            scheduled_arrival_at, estimated_arrival_at, landing_at, arrival_delay_minutes,
            has_arrival_gate_delays, arrival_gate, tail_number, aircraft_type, callsign
        ) as content
    from dated
)

select * exclude (content, problem, row_text, batch_id, origin_zone, minutes_past)
from judged
qualify
    content is distinct from lag(content)
        over (
            partition by {{ listing }}, flight_date order by received_at, leaves_at, content
        )
    -- A number flown twice in a day is told from a retiming by both being in one pull.
    or count(*) over (partition by {{ listing }}, flight_date, pull_id) > 1
