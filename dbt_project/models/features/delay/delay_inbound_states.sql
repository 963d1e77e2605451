{{ config(materialized='view') }}

-- Each fact about a candidate is seen only if it was known at the cutoff.
with subjects as (
    select * from {{ ref('delay_flights') }}
),

arrivals as (
    select * from {{ ref('delay_legs') }}
    where not is_departure
)

select
    candidates.*,
    subjects.flight_date,
    subjects.history_date,
    subjects.assigned_gate,
    arrivals.carrier || ' '
    || coalesce(arrivals.flight_number, 'from ' || arrivals.other_airport) as inbound_flight,
    arrivals.block_minutes,
    coalesce(arrivals.known_at <= candidates.cutoff_at, false) as has_landed,
    coalesce(arrivals.departure_known_at <= candidates.cutoff_at, false) as has_set_off,
    {{ minutes_between('arrivals.scheduled_at', 'candidates.cutoff_at') }} as due_minutes_ago,
    if(has_set_off, arrivals.departure_delay_minutes, null) as set_off_delay_minutes,
    {{ minutes_between('arrivals.scheduled_departure_at', 'candidates.cutoff_at') }}
        as due_off_minutes_ago,
    {{ minutes_between('arrivals.scheduled_at', 'updates.estimated_arrival_at') }}
        as estimated_delay_minutes,
    case
        when has_landed and arrivals.status = 'arrived' then 'landed'
        when has_landed or (has_set_off and arrivals.departure_status = 'cancelled') then 'lost'
        when has_set_off then 'airborne'
        when coalesce(due_off_minutes_ago, due_minutes_ago) > 0 then 'overdue'
        else 'not yet left'
    end as state,
    case
        when has_landed then coalesce(arrivals.delay_minutes, 0)
        else greatest(
            estimated_delay_minutes,
            set_off_delay_minutes - 5,
            if(state = 'overdue' and due_off_minutes_ago > 0, due_off_minutes_ago, null),
            if(due_minutes_ago > -10, due_minutes_ago + 10, null)
        )
    end as known_delay_minutes,
    coalesce(
        if(has_landed, arrivals.fleet, null),
        updates.aircraft_type,
        if(has_set_off, arrivals.departure_fleet, null)
    ) as known_fleet,
    coalesce(if(has_landed, arrivals.gate, null), updates.arrival_gate) as known_gate,
    feeders.away_ground_minutes,
    case
        when feeders.arrival_known_at <= candidates.cutoff_at then feeders.arrival_delay_minutes
        when feeders.departure_known_at <= candidates.cutoff_at
            then feeders.departure_delay_minutes - 3
        when feeders.scheduled_at < candidates.cutoff_at
            then {{ minutes_between('feeders.scheduled_at', 'candidates.cutoff_at') }} + 5
    end as feeder_delay_minutes,
    greatest(
        arrivals.schedule_known_at,
        subjects.update_known_at,
        updates.known_at,
        if(has_landed, arrivals.known_at, null),
        if(has_set_off, arrivals.departure_known_at, null)
    ) as known_at
from {{ ref('delay_candidates') }} as candidates
inner join subjects using (flight_id, cutoff_at)
inner join arrivals
    on subjects.airport = arrivals.airport and candidates.inbound_id = arrivals.flight_id
left join {{ ref('delay_feeders') }} as feeders
    on subjects.airport = feeders.airport and candidates.inbound_id = feeders.inbound_id
{{ join_updates('candidates.inbound_id', 'candidates.cutoff_at') }}
