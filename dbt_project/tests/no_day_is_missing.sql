{{ config(
    severity='warn',
    meta={'description': 'Every day between the first and the last has departures.'}
) }}

-- A row for each day with no departure at all. A year or more apart, two archives are no gap.
with days as (
    select
        is_simulated,
        flight_date,
        lag(flight_date) over (partition by is_simulated order by flight_date) as previous_date
    from {{ ref('source_coverage') }}
    where scheduled_departures > 0
)

select
    is_simulated,
    previous_date + unnest(range(1, flight_date - previous_date))::integer as missing_date
from days
where flight_date - previous_date between 2 and 365
