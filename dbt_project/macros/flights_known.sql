{# The facts of the flights that meet `condition`, as they stood at the as-of time. #}
{% macro known_facts(model, condition) -%}
    select * from {{ ref(model) }}
    where {{ condition }} and known_at <= {{ as_of() }}
{%- endmacro %}


{# One row per flight: its best departure or arrival known at the as-of time. #}
{% macro best_outcomes(model, condition) -%}
    {{ known_facts(model, condition) }}
    qualify row_number() over (partition by flight_id order by {{ best_outcome_first() }}) = 1
{%- endmacro %}


{# One row per flight: its schedule at the as-of time. #}
{% macro latest_schedules(condition) -%}
    select
        flight_id,
        any_value(flight_date) as flight_date,
        any_value(carrier) as carrier,
        any_value(flight_number) as flight_number,
        any_value(origin) as origin,
        any_value(destination) as destination,
        arg_max(scheduled_departure_at, known_at) as scheduled_departure_at,
        arg_max(scheduled_arrival_at, known_at) as scheduled_arrival_at,
        arg_max(distance_miles, known_at) as distance_miles,
        arg_max(source, known_at) as source,
        any_value(is_simulated) as is_simulated,
        min(known_at) as first_known_at
    from ({{ known_facts('fct_schedules', condition) }})
    group by flight_id
{%- endmacro %}
