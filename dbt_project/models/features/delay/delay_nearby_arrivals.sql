-- For a flight with no regular inbound, the carrier's arrivals in the hours before it.
-- `hint_points` favours a through flight, and the way back of an out-and-back pair of numbers.
{% set longest_ground_minutes = 300 %}

with surest as (
    select
        list_id,
        max(paired_share) as paired_share
    from {{ ref('delay_paired_arrivals') }}
    group by list_id
),

-- A link of a chain needs only its likeliest leg, and so any habit will do.
lists as (
    select lists.* from {{ ref('delay_lists') }} as lists
    left join surest using (list_id)
    where coalesce(surest.paired_share, 0) < if(lists.is_link, 0.2, 0.7)
),

arrivals as (
    select
        flight_id,
        flight_number,
        origin,
        arrives_at,
        schedule_known_at,
        {{ state_key('legs', ['carrier', 'destination']) }} as station_key,
        {{ tick('arrives_at', 60) }} + later.hours::integer as departure_hour
    from {{ ref('delay_legs') }} as legs
    cross join range({{ longest_ground_minutes // 60 + 1 }}) as later (hours)
    where {{ is_current('flight_date') }}
),

pool as (
    select
        lists.list_id,
        arrivals.flight_id as inbound_id,
        {{ minutes_between('arrivals.arrives_at', 'lists.departs_at') }} as ground_minutes,
        case
            when lists.flight_number = arrivals.flight_number then 2
            when lists.destination = arrivals.origin
                then if({{ is_next_number('lists', 'arrivals') }}, 0.5, 0.1)
            else 0
        end::float as hint_points
    from lists
    inner join arrivals
        on
            {{ state_key('lists', ['carrier', 'origin']) }} = arrivals.station_key
            and {{ tick('lists.departs_at', 60) }} = arrivals.departure_hour
    where
        ground_minutes between 15 and {{ longest_ground_minutes }}
        and arrivals.schedule_known_at <= lists.seen_at
)

select * from pool
qualify row_number() over (
    partition by list_id order by hint_points desc, abs(ground_minutes - 70) asc, inbound_id asc
) <= {{ var('delay_shortlist') }}
