{{ config(materialized='incremental') }}

-- What a live source said of a flight when it was polled. An archive never appears here.

select
    flight_id,
    flight_date,
    max(estimated_departure_at) as estimated_departure_at,
    max(estimated_arrival_at) as estimated_arrival_at,
    max(tail_number) as tail_number,
    max(departure_gate) as departure_gate,
    max(arrival_gate) as arrival_gate,
    max(aircraft_type) as aircraft_type,
    received_at as known_at,
    max(loaded_at) as loaded_at
from {{ ref('flight_reports') }}
where received_at is not null
group by flight_id, flight_date, received_at
order by flight_date
