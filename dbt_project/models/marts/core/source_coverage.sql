{{ config(materialized='incremental') }}

with departures as (
    select
        origin as airport,
        flight_date,
        is_simulated,
        count(*) as scheduled_departures,
        count_if(status = 'cancelled') as cancelled_departures,
        count(is_late_departure) as labelled_departures
    from {{ ref('flights') }}
    where {{ is_stale('flight_date', 'flights_as_of') }} and scheduled_departure_at is not null
    group by all
),

take_offs as (
    select
        airport,
        coalesce(flight_date, movement_date) as flight_date,
        is_simulated,
        count(*) as adsb_seen_departures,
        count(flight_id) as adsb_matched_departures,
        count_if(method = 'ambiguous') as adsb_ambiguous_departures
    from {{ ref('aircraft_movements') }}
    where direction = 'departure' and {{ is_stale('movement_date', 'flights_as_of', reach_days=1) }}
    group by all
),

pulls as (
    select
        airport,
        pull_date as flight_date,
        is_simulated,
        count_if(outcome not in ('complete', 'not_ready')) as incomplete_pulls,
        sum({{ minutes_between('gap_from_at', 'started_at') }}) as gap_minutes
    from {{ ref('source_pulls') }}
    where {{ is_stale('pull_date', 'flights_as_of') }}
    group by all
),

counts as (
    select * from departures
    union all by name
    select * from take_offs
    union all by name
    select * from pulls
)

select
    airport,
    flight_date,
    is_simulated,
    coalesce(sum(columns('_departures$|_pulls$|_minutes$')), 0)::bigint  -- noqa: AL03
from counts
where {{ is_stale('flight_date', 'flights_as_of') }}
group by airport, flight_date, is_simulated
order by flight_date
