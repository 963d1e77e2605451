{{ config(materialized='incremental') }}

{% set published_at = start_of('flight_date - ' ~ var('archive_schedule_days')) %}

-- Archives yield one version of a schedule, each end from the newest load that gives it. Every
-- live report is a version of its own.

with {{ split_by_versions('select * from ' ~ ref('flight_reports')) }},

versions as (
    select
        flight_id,
        flight_date,
        received_at,
        carrier,
        flight_number,
        origin,
        destination,
        scheduled_departure_at,
        scheduled_arrival_at,
        distance_miles,
        source,
        is_simulated,
        loaded_at
    from single

    union all

    select
        flight_id,
        flight_date,
        received_at,
        any_value(carrier) as carrier,
        any_value(flight_number) as flight_number,
        any_value(origin) as origin,
        any_value(destination) as destination,
        arg_max(scheduled_departure_at, loaded_at) as scheduled_departure_at,
        arg_max(scheduled_arrival_at, loaded_at) as scheduled_arrival_at,
        arg_max(distance_miles, loaded_at) as distance_miles,
        min(source) as source,
        any_value(is_simulated) as is_simulated,
        max(loaded_at) as loaded_at
    from several
    group by flight_id, flight_date, received_at
)

select
    * exclude (received_at),
    coalesce(received_at, {{ published_at }}) as known_at,
    -- A schedule first seen on a live board was not there to be booked from.
    not is_simulated and scheduled_departure_at is not null and scheduled_arrival_at is not null
    and known_at <= {{ published_at }} as is_timetabled
from versions
