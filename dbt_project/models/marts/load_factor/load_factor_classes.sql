-- A class that the snapshot leaves out, or gives no fare, is filled in from the route's past.
-- What the route's past does not show is taken from the network's.

with newest as (
    select
        requests.leg_id,
        requests.cutoff_at,
        min(classes.days_out) as snapshot_days_out,
        arg_max(classes.known_at, (-classes.days_out, classes.known_at)) as known_at
    from {{ ref('load_factor_sale_requests') }} as requests
    inner join {{ ref('fct_booking_classes') }} as classes
        on requests.leg_id = classes.leg_id and requests.cutoff_at >= classes.known_at
    group by requests.leg_id, requests.cutoff_at
),

usual as (
    select * from {{ ref('load_factor_class_demand') }}
),

legs as (
    select
        newest.*,
        schedules.departure_date,
        schedules.is_simulated,
        date_trunc('week', newest.cutoff_at)::date as week_date,
        (schedules.departure_date - newest.cutoff_at::date)::integer as days_out,
        coalesce(schedules.route, schedules.flight_no) as route
    from newest
    asof join {{ ref('fct_booking_schedules') }} as schedules
        on newest.leg_id = schedules.leg_id and newest.cutoff_at >= schedules.known_at
),

overbooking as (
    select
        legs.leg_id,
        legs.cutoff_at,
        arg_max(past.booking_limit_ratio, past.route) as booking_limit_ratio,
        arg_max(past.show_ratio, past.route) as show_ratio
    from legs
    inner join {{ ref('load_factor_overbooking') }} as past
        on
            legs.week_date = past.week_date
            and legs.is_simulated = past.is_simulated
            and past.route in (legs.route, '')
    group by legs.leg_id, legs.cutoff_at
),

stated as (
    select
        legs.cutoff_at,
        classes.*
    from legs
    inner join {{ ref('fct_booking_classes') }} as classes
        on
            legs.leg_id = classes.leg_id
            and legs.snapshot_days_out = classes.days_out
            and legs.known_at = classes.known_at
),

of_route as (
    select
        legs.leg_id,
        legs.cutoff_at,
        usual.*
    from legs
    inner join usual using (week_date, days_out, is_simulated, route)
),

listed as (
    select
        leg_id,
        cutoff_at,
        cabin,
        fare_class
    from stated

    union

    select
        leg_id,
        cutoff_at,
        cabin,
        fare_class
    from of_route
    semi join stated using (leg_id, cutoff_at, cabin)
)

select
    leg_id,
    cutoff_at,
    cabin,
    fare_class,
    legs.departure_date,
    legs.snapshot_days_out,
    coalesce(stated.bookings, 0) as bookings,
    coalesce(stated.group_bookings, 0) as group_bookings,
    stated.capacity,
    coalesce(stated.fare, of_route.usual_fare) as fare,
    stated.is_open,
    {% for name in ['usual_sales', 'usual_demand', 'usual_next_demand'] %}
        coalesce(of_route.{{ name }}, network.{{ name }}) as {{ name }},
    {% endfor %}
    coalesce(overbooking.booking_limit_ratio, 1) as booking_limit_ratio,
    least(overbooking.show_ratio, 1) as show_ratio,
    legs.is_simulated,
    cutoff_at as known_at
from listed
inner join legs using (leg_id, cutoff_at)
left join overbooking using (leg_id, cutoff_at)
left join stated using (leg_id, cutoff_at, cabin, fare_class)
left join of_route using (leg_id, cutoff_at, cabin, fare_class)
left join usual as network
    on
        network.route = ''
        and legs.week_date = network.week_date
        and legs.days_out = network.days_out
        and legs.is_simulated = network.is_simulated
        and listed.cabin = network.cabin
        and listed.fare_class = network.fare_class
