{{ config(materialized='incremental') }}

select
    pulls.* exclude (problem, row_text, batch_id, loaded_at),
    timezone(airports.time_zone, pulls.started_at)::date as pull_date
from {{ source('raw', 'pulls') }} as pulls
inner join {{ source('reference', 'airports') }} as airports on pulls.airport = airports.iata
where {{ is_stale('pull_date', 'flights') }}
order by pull_date
