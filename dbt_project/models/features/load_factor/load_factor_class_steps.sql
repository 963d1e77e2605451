-- The sales of each class between two snapshots, on the route's departures of the eight weeks
-- before each week asked about. A sold-out leg shows no demand, and is left out. The route '' is
-- the whole network.

with weeks as (
    select distinct date_trunc('week', cutoff_at)::date as week_date
    from {{ ref('load_factor_sale_requests') }}
),

classes as not materialized (
    select * from {{ ref('fct_booking_classes') }}
    where {{ is_usual_for('weeks') }}
),

steps as (
    select
        snapshots.leg_id,
        coalesce(schedules.route, schedules.flight_no) as route,
        snapshots.is_simulated,
        date_trunc('week', snapshots.departure_date)::date as flown_week_date,
        lag(snapshots.days_out) over curve as from_days,
        snapshots.days_out as to_days,
        snapshots.bookings
        >= 0.97 * coalesce(snapshots.capacity, schedules.capacity, snapshots.usual_capacity)
            as is_sold_out
    from {{ ref('fct_booking_snapshots') }} as snapshots
    asof join {{ ref('fct_booking_schedules') }} as schedules
        on snapshots.leg_id = schedules.leg_id and snapshots.known_at >= schedules.known_at
    where snapshots.leg_id in (select leg_id from classes) and not snapshots.is_revision
    window curve as (partition by snapshots.leg_id order by snapshots.days_out desc)
    qualify from_days is not null and is_sold_out is not true
),

sales as (
    select
        steps.is_simulated,
        steps.route,
        steps.flown_week_date,
        steps.from_days,
        steps.to_days,
        later.cabin,
        later.fare_class,
        later.bookings - later.group_bookings
        - coalesce(earlier.bookings - earlier.group_bookings, 0) as sold,
        later.is_open is false or earlier.is_open is false as is_closed,
        round(100 * later.fare)::bigint as fare_cents
    from steps
    inner join classes as later on steps.leg_id = later.leg_id and steps.to_days = later.days_out
    left join classes as earlier
        on
            later.leg_id = earlier.leg_id
            and steps.from_days = earlier.days_out
            and later.cabin = earlier.cabin
            and later.fare_class = earlier.fare_class
),

weekly as (
    select
        is_simulated,
        coalesce(route, '') as route,
        flown_week_date,
        from_days,
        to_days,
        cabin,
        fare_class,
        count(*) as legs,
        count(*) filter (where is_closed) as closed_legs,
        sum(sold) as sold,
        sum(sold) filter (where not is_closed) as sold_open,
        sum(fare_cents) as fare_cents,
        count(fare_cents) as fares
    from sales
    group by
        is_simulated, flown_week_date, from_days, to_days, cabin, fare_class, rollup (sales.route)
)

select
    weeks.week_date,
    weekly.is_simulated,
    weekly.route,
    weekly.from_days,
    weekly.to_days,
    weekly.cabin,
    weekly.fare_class,
    sum(weekly.legs)::bigint as legs,
    sum(weekly.closed_legs)::bigint as closed_legs,
    sum(weekly.sold)::bigint as sold,
    sum(weekly.sold_open)::bigint as sold_open,
    sum(weekly.fare_cents)::bigint as fare_cents,
    sum(weekly.fares)::bigint as fares
from weekly
inner join weeks on weeks.week_date - weekly.flown_week_date between 7 and 56
group by all
