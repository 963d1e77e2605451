{{ config(materialized='view') }}

-- Every report of the days being rebuilt, with the identity of its flight.

with identified as (
    select
        reports.* exclude (flight_date),
        coalesce(exceptions.joined_date, reports.flight_date) as flight_date,
        coalesce(
            reports.flight_number || '#' || coalesce(exceptions.repeat_number, 1),
            '@' || epoch_ms(coalesce(exceptions.joined_key_at, reports.key_at))
        ) as number_or_time
    from {{ ref('dated_reports') }} as reports
    left join {{ ref('flight_keys') }} as exceptions
        on
            reports.key_at = exceptions.key_at
            and reports.carrier = exceptions.carrier
            and reports.origin = exceptions.origin
            and reports.destination = exceptions.destination
            and reports.is_simulated = exceptions.is_simulated
            and reports.flight_number is not distinct from exceptions.flight_number
)

select
    (md5_number_lower(
        concat_ws('|', is_simulated, carrier, number_or_time, origin, destination, flight_date)
    ) >> 1)::bigint as flight_id,
    * exclude (number_or_time, key_at, snapshot_id)
from identified
where {{ is_stale('flight_date', 'flights') }}
