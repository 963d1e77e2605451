-- Each snapshot with its leg. One that names no route or leg fits a number that flies only one.

with snapshots as (
    select
        departure_date,
        flight_no,
        route,
        leg,
        is_simulated,
        days_out,
        max(bookings) as bookings,
        max(capacity) as capacity,
        count(*) - 1 as repeats,
        any_value(exports.export_date) as export_date,
        loaded_at
    from {{ ref('stg_booking_curves') }}
    inner join {{ ref('booking_exports') }} as exports using (batch_id, is_simulated)
    group by departure_date, flight_no, route, leg, is_simulated, days_out, loaded_at
),

legs as (
    select
        leg_id,
        departure_date,
        flight_no,
        route,
        is_simulated,
        max(leg) as leg
    from {{ ref('fct_booking_schedules') }}
    group by leg_id, departure_date, flight_no, route, is_simulated
),

named as (
    select distinct
        departure_date,
        flight_no,
        route,
        leg,
        is_simulated
    from snapshots
),

matches as (
    select
        named.*,
        count(legs.leg_id) as matching_legs,
        if(matching_legs = 1, max(legs.leg_id), null) as leg_id
    from named
    left join legs
        on
            named.departure_date = legs.departure_date
            and named.flight_no = legs.flight_no
            and named.is_simulated = legs.is_simulated
            and coalesce(named.route = legs.route, named.leg = legs.leg, true)
    group by named.departure_date, named.flight_no, named.route, named.leg, named.is_simulated
)

select
    snapshots.*,
    matches.matching_legs,
    matches.leg_id
from snapshots
inner join matches
    on
        snapshots.departure_date = matches.departure_date
        and snapshots.flight_no = matches.flight_no
        and snapshots.is_simulated = matches.is_simulated
        and snapshots.route is not distinct from matches.route
        and snapshots.leg is not distinct from matches.leg
