-- The exceptions to "a flight is its carrier, number, route and date": arrivals that belong to a
-- flight seen from its origin, and numbers flown twice on one route and day.

{% set route = 'is_simulated, carrier, flight_number, origin, destination' %}

with reports as not materialized (
    select
        {{ route }},
        flight_date,
        key_at,
        usual_flight_id,
        snapshot_id,
        loaded_at,
        scheduled_departure_at,
        scheduled_arrival_at
    from {{ ref('dated_reports') }}
),

arrivals_only as (
    select distinct
        {{ route }},
        key_at,
        scheduled_arrival_at
    from reports
    where scheduled_departure_at is null
),

joined_arrivals as (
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
),

-- The flight heard of first keeps the first number, so a later addition cannot take its id.
numbered as (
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
),

joined_and_numbered as (
    select
        joined_arrivals.* exclude (scheduled_arrival_at, gap_minutes),
        true as is_arrival_only,
        numbered.repeat_number
    from joined_arrivals
    left join numbered
        on
            joined_arrivals.is_simulated = numbered.is_simulated
            and joined_arrivals.carrier = numbered.carrier
            and joined_arrivals.flight_number = numbered.flight_number
            and joined_arrivals.origin = numbered.origin
            and joined_arrivals.destination = numbered.destination
            and joined_arrivals.joined_key_at = numbered.key_at
),

exceptions as (
    select * from joined_and_numbered

    union all by name

    select
        * exclude (flight_date),
        false as is_arrival_only
    from numbered
)

select * exclude (is_arrival_only)
from exceptions
qualify row_number() over (
    partition by {{ route }}, key_at order by is_arrival_only desc, repeat_number
) = 1
