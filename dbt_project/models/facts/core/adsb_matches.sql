-- Three methods, the surest first. Each uses only what was known at its `decided_at`, and a later
-- claim never displaces an earlier one, so no match depends on hindsight.

{% set clear_lead = 40 %}
{% set learned_lead = 25 %}
{# The raw ADS-B tables' `memory_days` is this, and two days for rivals and overnight flights. #}
{% set memory = 15 * 86400 %}
{% set same_day = 'abs(epoch(sightings.movement_at) - epoch(flights.expected_at)) < 43200' %}
{% set place = 'is_simulated, airport, direction' %}

with sightings as (
    select * from {{ ref('adsb_sightings') }}
),

expectations as (
    select * from {{ ref('runway_expectations') }}
    where not is_cancelled
),

daily_evidence as (
    select
        sightings.sighting_id,
        evidence.flight_number,
        evidence.far_airport,
        max(evidence.points) as points
    from sightings
    cross join range(2) as periods (back)
    inner join {{ ref('callsign_evidence') }} as evidence using ({{ place }}, callsign)
    where
        evidence.known_at <= sightings.known_at
        and epoch(sightings.movement_at - evidence.movement_at) between 12 * 3600 and {{ memory }}
        -- This says nothing new, but keeps the join linear in the length of history.
        and floor(epoch(sightings.movement_at) / {{ memory }}) - periods.back
        = floor(epoch(evidence.movement_at) / {{ memory }})
    group by sightings.sighting_id, evidence.flight_number, evidence.far_airport, evidence.flight_id
),

total_evidence as (
    select
        sighting_id,
        flight_number,
        far_airport,
        sum(points) as points
    from daily_evidence
    group by all
),

learned as (
    select *
    from total_evidence
    window ranking as (partition by sighting_id order by points desc)
    qualify
        points >= 85 and row_number() over ranking = 1
        and points - coalesce(lead(points) over ranking, 0) >= {{ learned_lead }}
),

named as (
    select
        sightings.sighting_id,
        flights.flight_id,
        1 as method_rank
    from sightings
    inner join expectations as flights using ({{ place }}, carrier)
    where sightings.callsign[4:] = flights.flight_number and {{ same_day }}

    union distinct

    select
        sightings.sighting_id,
        flights.flight_id,
        1 as method_rank
    from sightings
    inner join expectations as flights using ({{ place }}, callsign)
    where flights.known_at <= sightings.known_at and {{ same_day }}

    union distinct

    select
        sightings.sighting_id,
        flights.flight_id,
        2 as method_rank
    from sightings
    inner join learned using (sighting_id)
    inner join expectations as flights using ({{ place }}, carrier)
    where
        learned.flight_number = flights.flight_number and learned.far_airport = flights.far_airport
        and {{ same_day }}
),

-- The window is wide, so that a flight is found however late it is. One first listed after the
-- sighting is matched when it is listed.
by_callsign as (
    select
        sightings.*,
        named.method_rank,
        flights.flight_id,
        flights.flight_date,
        greatest(sightings.known_at, flights.known_at) as decided_at,
        epoch(sightings.movement_at - flights.expected_at) / 60 as gap_minutes,
        -abs(gap_minutes)::integer as points
    from named
    inner join sightings using (sighting_id)
    inner join expectations as flights using (flight_id, direction)
    where
        flights.replaced_at > sightings.known_at
        and gap_minutes between -60 and if(flights.is_over, 90, 600)
    qualify row_number() over (
        partition by sightings.movement_id
        order by
            decided_at asc, named.method_rank asc, points desc,
            flights.flight_id asc, sightings.sighting_id asc
    ) = 1
),

unclaimed as (
    select candidates.*
    from {{ ref('adsb_candidates') }} as candidates
    anti join by_callsign
        on
            candidates.flight_id = by_callsign.flight_id
            and candidates.direction = by_callsign.direction
            and candidates.movement_id != by_callsign.movement_id
            and candidates.decided_at >= by_callsign.decided_at
),

-- With no far airport to go by, the airline must have no other flight within the hour.
by_route as (
    select
        *,
        3 as method_rank
    from unclaimed
    window ranking as (partition by sighting_id order by points desc)
    qualify
        is_over and points > 0 and row_number() over ranking = 1
        and coalesce(
            is_on_route and points - lead(points) over ranking >= {{ clear_lead }}
            or lead(points) over ranking is null, false
        )
),

claims as (
    select * from by_callsign
    union all by name
    select * from by_route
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
        and points - lead(points) over rivals < {{ clear_lead }},
        false
    )
