{# Late means 15 minutes or more after schedule, at the gate. #}
{% macro is_late(delay_minutes) -%}
    ({{ delay_minutes }} >= 15)
{%- endmacro %}


{# Great-circle statute miles between two rows of reference.airports. #}
{% macro miles_between(a, b) -%}
    (7917.5 * asin(sqrt(
        pow(sin(radians({{ b }}.latitude - {{ a }}.latitude) / 2), 2)
        + cos(radians({{ a }}.latitude)) * cos(radians({{ b }}.latitude))
        * pow(sin(radians({{ b }}.longitude - {{ a }}.longitude) / 2), 2)
    )))
{%- endmacro %}


{# A rough gate-to-gate time, for choosing a date or standing in for a missing schedule. #}
{% macro usual_block_minutes(miles) -%}
    (35 + coalesce({{ miles }}, 1000) * 0.118)::integer
{%- endmacro %}


{# Of the versions of a departure or arrival, an actual gate time beats a provider's delay, which
   beats a board's estimate. Among equals the latest wins. #}
{% macro best_outcome_first() -%}
    case basis
        when 'actual_gate_time' then 3
        when 'provider_delay' then 2
        when 'board_estimate' then 1
        else 0
    end desc,
    known_at desc,
    loaded_at desc
{%- endmacro %}

{# By how many points of fit an ADS-B match must lead its nearest rival. #}
{% macro clear_lead_points() -%}
    40
{%- endmacro %}
