{{ config(materialized='incremental') }}

with movements as (
    select
        *,
        matched_at <= {{ as_of() }} as is_matched
    from {{ ref('runway_movements') }}
    where {{ is_stale('movement_date', 'flights_as_of') }} and known_at <= {{ as_of() }}
)

select
    * exclude (flight_id, flight_date, method, matched_at, ambiguous_at, is_matched),
    if(is_matched, flight_id, null) as flight_id,
    if(is_matched, flight_date, null) as flight_date,
    case
        when is_matched then method
        when ambiguous_at <= {{ as_of() }} then 'ambiguous'
    end as method,
    if(is_matched, matched_at, null) as matched_at
from movements
