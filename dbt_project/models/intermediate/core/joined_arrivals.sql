{{ config(materialized='view') }}
{% set route = 'is_simulated, carrier, flight_number, origin, destination' %}

-- Each report of an arrival alone, with the flight that it is, if its origin reported one.
with reports as not materialized (
    select * from {{ ref('dated_reports') }}
),

arrivals_only as (
    select distinct
        {{ route }},
        key_at,
        scheduled_arrival_at
    from reports
    where scheduled_departure_at is null
)

select
    arrivals_only.*,
    reports.flight_date as joined_date,
    reports.key_at as joined_key_at,
    abs(coalesce(
        {{ minutes_between(
            'reports.scheduled_arrival_at', 'arrivals_only.scheduled_arrival_at'
        ) }},
        {{ minutes_between('reports.key_at', 'arrivals_only.key_at') }}
    )) as gap_minutes
from arrivals_only
inner join reports using (is_simulated, carrier, origin, destination)
where
    reports.scheduled_departure_at is not null
    and reports.flight_number is not distinct from arrivals_only.flight_number
    and gap_minutes <= if(reports.flight_number is null, 0, 240)
qualify row_number() over (
    partition by
        is_simulated, carrier, arrivals_only.flight_number, origin, destination,
        arrivals_only.key_at
    order by gap_minutes, reports.key_at
) = 1
