{% set listing = 'source, is_simulated, direction, carrier, flight_number, origin, destination' %}

-- A board may never say "departed", so time has to tell. Only a row received after the flight
-- left counts: one last seen boarding has no outcome.
with judged as (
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
    from {{ ref('polled_flights') }}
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
