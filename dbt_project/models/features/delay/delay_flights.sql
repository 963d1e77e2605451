-- Each subject with the time of the latest change that it could see in the airport's schedule of
-- arrivals around its date. Cutoffs that share that time share a shortlist of inbounds.

with changes as (
    select distinct
        airport,
        is_simulated,
        flight_date + nearby.days::integer as flight_date,
        schedule_known_at
    from {{ ref('delay_legs') }}
    cross join range(-1, 3) as nearby (days)
    where not is_departure
)

select
    subjects.*,
    updates.tail_number as assigned_tail_number,
    updates.departure_gate as assigned_gate,
    updates.known_at as update_known_at,
    greatest(changes.schedule_known_at, subjects.known_at) as schedule_seen_at
from {{ ref('delay_subjects') }} as subjects
asof left join changes
    on
        subjects.airport = changes.airport
        and subjects.is_simulated = changes.is_simulated
        and subjects.flight_date = changes.flight_date
        and subjects.cutoff_at >= changes.schedule_known_at
{{ join_updates('subjects.flight_id', 'subjects.cutoff_at') }}
