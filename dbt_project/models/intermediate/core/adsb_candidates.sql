-- Time can identify a flight only once its neighbours' times are final, so each sighting is judged
-- at one later instant, from the versions known then.

with expectations as (
    select * from {{ ref('runway_expectations') }}
),

-- Only a report of flights near the sighting's day counts, as every run has those in reach.
reports as (
    select distinct
        is_simulated,
        airport,
        direction,
        known_at,
        {{ plus_minutes('expected_at', 'shifts.minutes') }}::date as day
    from expectations
    cross join (values (-360), (360)) as shifts (minutes)
    where is_over
),

sightings as (
    select
        sightings.*,
        greatest(
            sightings.known_at, reports.known_at, {{ plus_minutes('sightings.movement_at', 180) }}
        ) as decided_at,
        epoch(sightings.movement_at)::bigint // 3600 + hours.step as clock_hour
    from {{ ref('adsb_sightings') }} as sightings
    asof join reports
        on
            sightings.is_simulated = reports.is_simulated and sightings.airport = reports.airport
            and sightings.direction = reports.direction
            and sightings.movement_at::date = reports.day
            and {{ plus_minutes('sightings.movement_at', 30) }} <= reports.known_at
    cross join range(-1, 2) as hours (step)
)

select
    sightings.* exclude (clock_hour, far_airport),
    sightings.far_airport is not null as is_on_route,
    flights.flight_id,
    flights.flight_date,
    flights.flight_number,
    flights.far_airport,
    flights.is_over,
    epoch(sightings.movement_at - flights.expected_at) / 60 as gap_minutes,
    -- Tenths of a log likelihood, from Student's t with four degrees of freedom: taxi times have
    -- a long tail. It is 50 for a perfect fit to a gate time.
    round(
        50 + 10 * ln(6 / flights.spread_minutes)
        - 25 * ln(1 + pow(gap_minutes / flights.spread_minutes, 2) / 4)
    )::integer as points
from sightings
inner join expectations as flights
    on
        sightings.is_simulated = flights.is_simulated and sightings.airport = flights.airport
        and sightings.direction = flights.direction and sightings.carrier = flights.carrier
        and sightings.clock_hour = epoch(flights.expected_at)::bigint // 3600
where
    sightings.decided_at >= flights.known_at and sightings.decided_at < flights.replaced_at
    and not flights.is_cancelled
    and coalesce(sightings.far_airport = flights.far_airport, true)
    and abs(gap_minutes) <= 60
