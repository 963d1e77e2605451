{{ config(materialized='incremental') }}

{% set published_at = start_of('flight_date - ' ~ var('archive_schedule_days')) %}

-- Archives yield one version of a schedule, each end from the newest load that gives it. Every
-- live report is a version of its own. A time that an archive gives only through the flight's
-- outcome is a further version, known with that outcome. Until then it is only assumed.

with {{ split_by_versions('select * from ' ~ ref('flight_reports')) }},

versions as not materialized (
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
        departure_derived_at,
        arrival_derived_at,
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
        {% for end in ['departure', 'arrival'] %}
            arg_max_null({{ end }}_derived_at, loaded_at)
            filter (where scheduled_{{ end }}_at is not null) as {{ end }}_derived_at,
        {% endfor %}
        arg_max(distance_miles, loaded_at) as distance_miles,
        min(source) as source,
        any_value(is_simulated) as is_simulated,
        max(loaded_at) as loaded_at
    from several
    group by flight_id, flight_date, received_at
),

stages as (
    select
        *,
        coalesce(received_at, {{ published_at }}) as known_at
    from versions

    {% for end in ['departure', 'arrival'] %}
        union all

        select
            *,
            {{ end }}_derived_at as known_at
        from versions
        where
            {{ end }}_derived_at is not null
            {{ 'and arrival_derived_at is distinct from departure_derived_at' if end == 'arrival' }}
    {% endfor %}
)

select
    * exclude (
        received_at, scheduled_departure_at, scheduled_arrival_at,
        departure_derived_at, arrival_derived_at
    ),
    {% for end in ['departure', 'arrival'] %}
        if({{ end }}_derived_at > known_at, null, stages.scheduled_{{ end }}_at)
            as scheduled_{{ end }}_at,
        if({{ end }}_derived_at > known_at, stages.scheduled_{{ end }}_at, null)
            as assumed_{{ end }}_at,
    {% endfor %}
    {{ is_published_ahead() }}
    and stages.scheduled_departure_at is not null
    and stages.scheduled_arrival_at is not null as is_timetabled
from stages
