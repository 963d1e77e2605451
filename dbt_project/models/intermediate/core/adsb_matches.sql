-- Three methods, the surest first. Each uses only what was known at its `decided_at`, and a later
-- claim never displaces an earlier one, so no match depends on hindsight.

with claims as (
    select * from {{ ref('matches_by_callsign') }}
    union all by name
    select * from {{ ref('matches_by_route') }}
),

one_per_movement as (
    select * from claims
    qualify row_number() over (
        partition by movement_id order by decided_at, method_rank, points desc, sighting_id
    ) = 1
)

select
    flight_id,
    flight_date,
    direction,
    aircraft_id,
    movement_id,
    movement_at,
    ['callsign', 'learned_callsign', 'route_and_time'][method_rank] as method,
    decided_at as known_at
from one_per_movement
window
    rivals as (
        partition by flight_id, direction order by decided_at, method_rank, points desc, movement_id
    )
qualify
    row_number() over rivals = 1
    and not coalesce(
        lead(decided_at) over rivals = decided_at and lead(method_rank) over rivals = method_rank
        and points - lead(points) over rivals < {{ clear_lead_points() }},
        false
    )
