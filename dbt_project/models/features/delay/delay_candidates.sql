{{ config(materialized='view') }}

-- The assigned inbound, or else the best of the shortlist that have not left again.
with subjects as (
    select * from {{ ref('delay_flights') }}
),

assigned as (
    select * from {{ ref('delay_assigned_inbounds') }}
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
)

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
