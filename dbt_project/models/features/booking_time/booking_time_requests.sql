-- Which flights to describe, and at which cutoffs. Every later model is a function of these.

{% set days = source('control', 'booking_time_days') %}

with flights as (
    {{ timetable(is_stale('flight_date', 'booking_time')) }}
),

-- A flight is booked when the newest outcomes on hand are as old as the embargo. The cutoffs are
-- spread over an hour, so that the leak audit can rebuild all the flights that share one.
at_booking as (
    select
        flights.flight_id,
        flights.flight_date,
        {{ plus_minutes(
            start_of('flights.flight_date - days.embargo_days'), 'flights.flight_id % 59'
        ) }} as cutoff_at
    from flights
    inner join {{ days }} as days on flights.flight_date = days.day
    where flights.flight_id % days.one_in = 0
),

-- The last flights on record, seen afterwards, stand in for those still to be booked.
as_services as (
    select
        flights.flight_id,
        flights.flight_date,
        days.services_cutoff_at as cutoff_at
    from flights
    inner join {{ days }} as days on flights.flight_date = days.day
    where days.services_cutoff_at is not null
)

select * from at_booking

union all

select * from as_services
