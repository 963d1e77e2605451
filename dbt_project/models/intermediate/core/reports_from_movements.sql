{{ config(materialized='view') }}

with movements as (
    select
        *,
        {{ minutes_between('scheduled_at', 'actual_at') }} as delay_minutes
    from {{ ref('stg_movements') }}
)

select
    'movements' as source,
    batch_id || direction as snapshot_id,
    is_simulated,
    loaded_at,
    carrier,
    flight_number,
    origin,
    destination,
    if(is_departure, scheduled_at, null) as scheduled_departure_at,
    if(is_departure, null, scheduled_at) as scheduled_arrival_at,
    if(is_departure and actual_at is not null, 'departed', null) as departure_status,
    if(is_departure, actual_at, null) as actual_departure_at,
    if(is_departure, delay_minutes, null) as departure_delay_minutes,
    'actual_gate_time' as departure_basis,
    if(is_departure, gate, null) as departure_gate,
    if(not is_departure and actual_at is not null, 'arrived', null) as arrival_status,
    if(is_departure, null, actual_at) as actual_arrival_at,
    if(is_departure, null, delay_minutes) as arrival_delay_minutes,
    'actual_gate_time' as arrival_basis,
    if(is_departure, null, gate) as arrival_gate,
    tail_number,
    aircraft_type
from movements
