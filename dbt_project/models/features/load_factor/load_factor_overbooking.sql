-- How bookings stand to seats and to passengers at the last snapshot, on the route's departures of
-- the eight weeks before each week asked about. The route '' is the whole network.

{% set fewest_legs = 5 %}

with weeks as (
    select distinct date_trunc('week', cutoff_at)::date as week_date
    from {{ ref('load_factor_sale_requests') }}
),

cabins as (
    select
        leg_id,
        days_out,
        sum(bookings) as bookings,
        {{ seats_of_cabin() }} as seats
    from {{ ref('fct_booking_classes') }}
    where {{ is_usual_for('weeks') }} and days_out <= 7
    group by leg_id, days_out, cabin
    qualify days_out = min(days_out) over (partition by leg_id)
),

-- The main cabin can be sold out while the aircraft is not.
legs as (
    select
        outcomes.is_simulated,
        coalesce(outcomes.route, outcomes.flight_no) as route,
        date_trunc('week', outcomes.departure_date)::date as flown_week_date,
        outcomes.passengers,
        sum(cabins.bookings) as bookings,
        greatest(
            sum(cabins.bookings) / outcomes.capacity,
            arg_max(cabins.bookings / cabins.seats, (cabins.bookings, -cabins.seats))
        ) as booked_ratio
    from cabins
    inner join {{ ref('fct_booking_outcomes') }} as outcomes on cabins.leg_id = outcomes.leg_id
    where outcomes.passengers > 0 and cabins.bookings > 0
    group by
        outcomes.leg_id, outcomes.is_simulated, outcomes.route, outcomes.flight_no,
        outcomes.departure_date, outcomes.passengers, outcomes.capacity
)

select
    weeks.week_date,
    legs.is_simulated,
    coalesce(legs.route, '') as route,
    -- Legs that sell out stop at the limit, and cancellations leave some of them just under it.
    if(
        count(*) filter (where legs.booked_ratio >= 1) >= {{ fewest_legs }},
        quantile_disc(legs.booked_ratio, 0.75) filter (where legs.booked_ratio >= 1),
        null
    ) as booking_limit_ratio,
    -- An overbooked leg may have turned passengers away at the gate.
    if(
        count(*) filter (where legs.booked_ratio <= 1) >= {{ fewest_legs }},
        sum(legs.passengers) filter (where legs.booked_ratio <= 1)
        / sum(legs.bookings) filter (where legs.booked_ratio <= 1),
        null
    ) as show_ratio
from legs
inner join weeks on weeks.week_date - legs.flown_week_date between 7 and 56
group by weeks.week_date, legs.is_simulated, rollup (legs.route)
