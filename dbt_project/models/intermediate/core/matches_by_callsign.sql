{% set place = 'is_simulated, airport, direction' %}
{% set same_day = 'abs(epoch(sightings.movement_at) - epoch(flights.expected_at)) < 43200' %}

with sightings as (
    select * from {{ ref('adsb_sightings') }}
),

expectations as (
    select * from {{ ref('runway_expectations') }}
    where not is_cancelled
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
    inner join {{ ref('learned_callsigns') }} as learned using (sighting_id)
    inner join expectations as flights using ({{ place }}, carrier)
    where
        learned.flight_number = flights.flight_number and learned.far_airport = flights.far_airport
        and {{ same_day }}
)

-- The window is wide, so that a flight is found however late it is. One first listed after the
-- sighting is matched when it is listed.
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
