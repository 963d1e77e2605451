-- For each arrival, the carrier's last departure to its origin that is due there in time to come
-- back as this flight. It gives warning of a late inbound hours before the inbound sets off.

with legs as (
    select * from {{ ref('delay_legs') }}
    where flight_date >= (select min(flight_date) - 5 from {{ ref('delay_subjects') }})
),

departures as (
    select
        *,
        unnest([flight_date, flight_date + 1]) as return_date
    from legs
    where is_departure
)

select
    arrivals.airport,
    arrivals.flight_id as inbound_id,
    {{ minutes_between('departures.scheduled_at', 'arrivals.scheduled_at') }}
    - departures.block_minutes - arrivals.block_minutes as away_ground_minutes,
    departures.scheduled_at,
    departures.departure_delay_minutes,
    departures.departure_known_at,
    departures.arrival_delay_minutes,
    departures.arrival_known_at
from legs as arrivals
inner join departures
    on
        arrivals.airport = departures.airport
        and arrivals.is_simulated = departures.is_simulated
        and arrivals.carrier = departures.carrier
        and arrivals.other_airport = departures.other_airport
        and arrivals.flight_date = departures.return_date
where
    not arrivals.is_departure
    and away_ground_minutes between 10 and 240
    and departures.schedule_known_at <= arrivals.schedule_known_at
qualify row_number() over (
    partition by arrivals.airport, arrivals.flight_id
    order by away_ground_minutes, departures.flight_id
) = 1
