{{ config(materialized='incremental') }}

with subjects as (
    select
        subjects.*,
        updates.tail_number as assigned_tail_number,
        updates.departure_gate as assigned_gate,
        updates.known_at as update_known_at
    from {{ ref('delay_flights') }} as subjects
    {{ join_updates('subjects.flight_id', 'subjects.cutoff_at') }}
),

arrivals as (
    select * from {{ ref('delay_legs') }}
    where not is_departure
),

-- Every naming of an arrival's aircraft: by a live source, or by its departure or arrival.
named as (
    select
        flight_id,
        tail_number,
        known_at
    from {{ ref('delay_updates') }}
    union all
    select
        flight_id,
        departure_tail_number,
        departure_known_at
    from arrivals
    union all
    select
        flight_id,
        tail_number,
        known_at
    from arrivals
),

-- Where a live source has named the departure's aircraft, its inbound is that aircraft's last.
assigned as (
    select
        subjects.flight_id,
        subjects.cutoff_at,
        arrivals.flight_id as inbound_id,
        arrivals.flight_key as inbound_key,
        arrivals.slot_key as inbound_slot_key,
        {{ minutes_between('arrivals.scheduled_at', 'subjects.scheduled_departure_at') }}
            as ground_minutes
    from subjects
    inner join named
        on
            subjects.assigned_tail_number = named.tail_number
            and subjects.cutoff_at >= named.known_at
    inner join arrivals
        on
            named.flight_id = arrivals.flight_id
            and subjects.airport = arrivals.airport
            and subjects.is_simulated = arrivals.is_simulated
            and subjects.cutoff_at >= arrivals.schedule_known_at
    where ground_minutes between 0 and 1440
    qualify row_number() over (
        partition by subjects.flight_id, subjects.cutoff_at order by ground_minutes, inbound_id
    ) = 1
),

left_again as (
    select
        inbound_id,
        min(known_at) as known_at
    from {{ ref('delay_pairings') }}
    group by inbound_id
),

inferred as (
    select
        subjects.cutoff_at,
        shortlist.* exclude (history_date, schedule_seen_at, shortlist_rank),
        row_number() over (
            partition by subjects.flight_id, subjects.cutoff_at order by shortlist.shortlist_rank
        )::integer as candidate_rank
    from subjects
    inner join {{ ref('delay_shortlist') }} as shortlist
        using (flight_id, history_date, schedule_seen_at)
    anti join left_again
        on
            shortlist.inbound_id = left_again.inbound_id
            and subjects.cutoff_at >= left_again.known_at
    anti join assigned
        on subjects.flight_id = assigned.flight_id and subjects.cutoff_at = assigned.cutoff_at
    qualify candidate_rank <= 8
),

candidates as (
    select
        *,
        false as is_assigned
    from inferred
    union all by name
    select
        *,
        true as is_assigned,
        1 as candidate_rank
    from assigned
),

-- From here on, each fact about an inbound is seen only if it was known at the cutoff.
seen as (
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
    from candidates
    inner join subjects using (flight_id, cutoff_at)
    inner join arrivals
        on subjects.airport = arrivals.airport and candidates.inbound_id = arrivals.flight_id
    left join {{ ref('delay_feeders') }} as feeders
        on subjects.airport = feeders.airport and candidates.inbound_id = feeders.inbound_id
    {{ join_updates('candidates.inbound_id', 'candidates.cutoff_at') }}
),

habits as (
    select * from {{ ref('delay_habits') }}
)

select
    seen.flight_id,
    seen.cutoff_at,
    seen.candidate_rank,
    seen.flight_date,
    seen.inbound_id,
    seen.inbound_flight,
    seen.state,
    seen.is_assigned,
    seen.state = 'landed' as has_landed,
    seen.state = 'airborne' as is_airborne,
    seen.state = 'overdue' as is_overdue,
    seen.state = 'lost' as is_lost,
    seen.ground_minutes,
    seen.is_same_number,
    seen.is_out_and_back,
    seen.rivals::integer as rivals,
    seen.paired_share,
    seen.paired_lately_share,
    seen.paired_weekday_share,
    seen.inbound_paired_share,
    seen.slots_paired_share,
    seen.outbound_pairings,
    seen.inbound_pairings,
    seen.usual_ground_minutes,
    seen.inbound_usual_ground_minutes,
    {% for kind in ['fleet', 'gate'] %}
        if(
            coalesce(seen.known_{{ kind }}, usual_{{ kind }}.choice) is null,
            null,
            coalesce(matching_{{ kind }}.share, 0)
        ) as {{ kind }}_share,
    {% endfor %}
    seen.known_gate = seen.assigned_gate as is_at_assigned_gate,
    seen.block_minutes,
    seen.due_minutes_ago,
    seen.known_delay_minutes,
    seen.away_ground_minutes,
    seen.feeder_delay_minutes,
    records.minutes as usual_delay_minutes,
    records.recent_excess_minutes,
    own_records.excess_minutes as own_excess_minutes,
    records.excess_late_share,
    seen.known_at
from seen
{% for kind in ['fleet', 'gate'] %}
    left join habits as usual_{{ kind }}
        on
            usual_{{ kind }}.kind = '{{ kind }}' and usual_{{ kind }}.is_usual
            and seen.inbound_key = usual_{{ kind }}.flight_key
            and seen.history_date = usual_{{ kind }}.history_date
    left join habits as matching_{{ kind }}
        on
            matching_{{ kind }}.kind = '{{ kind }}'
            and seen.flight_key = matching_{{ kind }}.flight_key
            and seen.history_date = matching_{{ kind }}.history_date
            and coalesce(seen.known_{{ kind }}, usual_{{ kind }}.choice)
            = matching_{{ kind }}.choice
{% endfor %}
left join {{ ref('delay_records') }} as records
    on seen.inbound_slot_key = records.group_key and seen.history_date = records.history_date
left join {{ ref('delay_records') }} as own_records
    on seen.inbound_key = own_records.group_key and seen.history_date = own_records.history_date
