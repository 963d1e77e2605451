select * exclude (problem, row_text)
from {{ source('raw', 'bts_flights') }}
where {{ is_stale('flight_date', 'flights', reach_days=2) }}
