{{ config(materialized='view') }}
{% set place = 'is_simulated, airport, direction' %}
{% set memory = '(' ~ var('callsign_memory_days') ~ ' * 86400)' %}
{% set learned_lead = 25 %}

-- The flight that each sighting's callsign has clearly fitted best on earlier days.
with sightings as (
    select * from {{ ref('adsb_sightings') }}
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
)

select *
from total_evidence
window ranking as (partition by sighting_id order by points desc)
qualify
    points >= 85 and row_number() over ranking = 1
    and points - coalesce(lead(points) over ranking, 0) >= {{ learned_lead }}
