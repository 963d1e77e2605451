{% set route = 'is_simulated, carrier, flight_number, origin, destination' %}

with reports as not materialized (
    select * from {{ ref('dated_reports') }}
),

-- Two times in one snapshot are two flights. Two times in different snapshots are a retiming.
repeated_ids as (
    select
        usual_flight_id,
        snapshot_id
    from reports
    group by all
    having min(key_at) < max(key_at)
),

repeated as (
    select distinct
        {{ route }},
        flight_date,
        snapshot_id
    from reports
    semi join repeated_ids using (usual_flight_id, snapshot_id)
),

repeats as (
    select
        {{ route }},
        flight_date,
        key_at,
        dense_rank() over (
            partition by {{ route }}, flight_date, snapshot_id order by key_at
        ) as repeat_number
    from reports
    inner join repeated using ({{ route }}, flight_date, snapshot_id)
),

times_of_repeats as (
    select
        {{ route }},
        flight_date,
        key_at,
        min(loaded_at) as loaded_at
    from reports
    semi join repeated using ({{ route }}, flight_date)
    group by all
),

-- A snapshot that lists only one of the repeats means the one nearest in time.
matched as (
    select
        times_of_repeats.*,
        arg_min(
            repeats.repeat_number,
            (abs(epoch(repeats.key_at) - epoch(times_of_repeats.key_at)), -repeats.repeat_number)
        ) as repeat_number
    from times_of_repeats
    inner join repeats using ({{ route }}, flight_date)
    group by all
)

-- The flight heard of first keeps the first number, so a later addition cannot take its id.
select
    * exclude (loaded_at, first_heard_at, repeat_number),
    dense_rank() over (
        partition by {{ route }}, flight_date order by first_heard_at, matched.repeat_number
    ) as repeat_number
from (
    select
        *,
        min(loaded_at) over (partition by {{ route }}, flight_date, repeat_number)
            as first_heard_at
    from matched
) as matched
