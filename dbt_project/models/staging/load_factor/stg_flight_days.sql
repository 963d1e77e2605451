-- Every version of every flight-day, repaired. `repairs` names the rules that changed a row.

{{ config(materialized='table') }}

with tidied as materialized (
    select
        * exclude (route),
        route as given_route,
        {{ tidy_route('route') }} as route,
        {{ leg_id(tidy_route('route'), 'is_simulated') }} as leg_id,
        if(capacity between 1 and 1e5, capacity, null) as given_seats,
        if(passengers between 0 and 1e5, passengers, null) as given_passengers,
        {{ as_share('load_factor') }} as given_load
    from {{ ref('stg_flight_legs') }}
),

-- Sorting is the dear part, so only the flights that have something to fill in are sorted.
with_blanks as (
    select flight_no from tidied
    group by flight_no
    having count(given_seats) < count(*) or count(market) not in (0, count(*))
),

beside_earlier as (
    select
        *,
        coalesce(
            last_value(given_seats ignore nulls) over of_this_leg,
            last_value(given_seats ignore nulls) over earlier
        ) as earlier_seats,
        last_value(market ignore nulls) over earlier as earlier_market
    from tidied
    where flight_no in (select flight_no from with_blanks)
    -- A blank is filled only from this export or an earlier one. A later one may hold a swap.
    window
        of_this_leg as (
            partition by is_simulated, flight_no, route, departure_date
            order by loaded_at, given_seats
        ),
        earlier as (
            partition by is_simulated, flight_no, route
            order by loaded_at, departure_date, given_seats, market
        )

    union all by name

    select * from tidied
    where flight_no not in (select flight_no from with_blanks)
),

filled as not materialized (
    select
        * exclude (earlier_seats, earlier_market),
        round(coalesce(
            given_seats, nullif(given_passengers, 0) / nullif(given_load, 0), earlier_seats
        )) as seats,
        coalesce(market, earlier_market) as known_market,
        is_cancelled or coalesce(coalesce(given_passengers, given_load) = 0, false) as is_grounded,
        coalesce(given_passengers / seats, given_load) as final_load,
        -- A count that is half again the seats is a slip, and the stated load factor stands.
        if(final_load > 1.5, if(given_load <= 1.5, given_load, null), final_load) as sound_load
    from beside_earlier
),

repeated as (
    select leg_id from tidied
    group by batch_id, leg_id
    having count(*) > 1
),

keyed as (
    select
        *,
        row_number() over (
            partition by batch_id, leg_id
            order by sound_load desc nulls last, seats desc, hash(filled)
        ) > 1 as is_repeat
    from filled
    where leg_id in (select leg_id from repeated)

    union all

    select
        *,
        false as is_repeat
    from filled
    where leg_id not in (select leg_id from repeated)
)

select
    * exclude (
        capacity, passengers, load_factor, market, is_cancelled, has_unread_value, given_route,
        given_seats, given_passengers, given_load, seats, known_market, is_grounded, final_load,
        sound_load, has_cabin_gap, has_repeat
    ),
    try_cast(seats as integer) as capacity,
    coalesce(known_market, 'all') as market,
    is_grounded as is_cancelled,
    if(is_grounded, null, sound_load) as load_factor,
    try_cast(if(is_grounded, null, sound_load) * seats as integer) as passengers,
    if(is_repeat, ['repeated flight-day dropped'], list_filter([
        if(route != given_route, 'route respelled', null),
        if(given_seats is null and seats is not null, 'capacity filled in', null),
        if(keyed.market is null and known_market is not null, 'market filled in', null),
        if(keyed.load_factor > 2, 'load factor read as a percentage', null),
        if(keyed.passengers is null and given_load > 0, 'missing passengers derived', null),
        if(keyed.passengers < 0 or final_load > 1.5, 'impossible passengers discarded', null),
        if(abs(given_load - sound_load) > 0.006, 'load factor recomputed', null),
        if(is_grounded and not keyed.is_cancelled, 'empty flight taken as cancelled', null),
        if(has_repeat, 'repeated cabin or class dropped', null),
        if(has_cabin_gap, 'a cabin lacks its seats or passengers', null),
        if(has_unread_value, 'unreadable value ignored', null)
    ], lambda repair: repair is not null)) as repairs
from keyed
