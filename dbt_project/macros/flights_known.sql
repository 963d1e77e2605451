{# The facts of the flights that meet `condition`, as they stood at the as-of time. #}
{% macro known_facts(model, condition) -%}
    select * from {{ ref(model) }}
    where {{ condition }} and known_at <= {{ as_of() }}
{%- endmacro %}


{# A stable hash of what identifies a flight. #}
{% macro flight_id(flight_number, repeat_number, key_at, flight_date) -%}
    (md5_number_lower(concat_ws(
        '|', reports.is_simulated, reports.carrier,
        coalesce({{ flight_number }} || '#' || {{ repeat_number }}, '@' || epoch_ms({{ key_at }})),
        reports.origin, reports.destination, {{ flight_date }}
    )) >> 1)::bigint
{%- endmacro %}


{# CTEs that split `rows` into `single`, the only rows of their flights, and `several`. Nearly all
   of an archive is single, and is spared the sorting and grouping that versions need. #}
{% macro split_by_versions(rows) -%}
    candidates as not materialized (
        {{ rows }}
    ),

    repeated as materialized (
        select flight_id from candidates
        group by flight_id
        having count(*) > 1
    ),

    single as not materialized (
        select * from candidates anti join repeated using (flight_id)
    ),

    several as not materialized (
        select * from candidates semi join repeated using (flight_id)
    )
{%- endmacro %}


{# Of each flight's `rows`, or of those that also share `apart`, the first in `order`. #}
{% macro first_versions(rows, order, apart='') -%}
    with {{ split_by_versions(rows) }}

    select * from single
    union all
    select * from several
    qualify row_number() over (
        partition by flight_id{{ ', ' ~ apart if apart }} order by {{ order }}
    ) = 1
{%- endmacro %}


{# One row per flight: its best departure or arrival known at the as-of time. #}
{% macro best_outcomes(model, condition) -%}
    select * from ({{ first_versions(known_facts(model, condition), best_outcome_first()) }})
{%- endmacro %}


{# One row per flight: its schedule at the as-of time. #}
{% macro latest_schedules(condition) -%}
    {%- set fixed = ['flight_date', 'carrier', 'flight_number', 'origin', 'destination'] -%}
    {%- set latest = ['scheduled_departure_at', 'scheduled_arrival_at', 'distance_miles', 'source'] -%}
    select * from (
        with {{ split_by_versions(known_facts('fct_schedules', condition)) }}

        select
            flight_id,
            {{ (fixed + latest) | join(', ') }},
            is_simulated,
            known_at as first_known_at
        from single
        union all
        select
            flight_id,
            {% for name in fixed %}any_value({{ name }}), {% endfor %}
            {% for name in latest %}arg_max({{ name }}, known_at), {% endfor %}
            any_value(is_simulated),
            min(known_at)
        from several
        group by flight_id
    )
    where coalesce(scheduled_departure_at, scheduled_arrival_at) is not null
{%- endmacro %}


{# A flight's scheduled departure or arrival, for describing that flight itself. #}
{% macro own_schedule(end) -%}
    coalesce(scheduled_{{ end }}_at, assumed_{{ end }}_at)
{%- endmacro %}


{# True for a real flight's first schedule from an archive. One first seen on a live board was not
   there to be booked from. #}
{% macro is_published_ahead() -%}
    not is_simulated and known_at <= {{ start_of('flight_date - ' ~ var('archive_schedule_days')) }}
{%- endmacro %}
