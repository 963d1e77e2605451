{# True for the days that this run rebuilds, and those within reach of them. #}
{% macro is_stale(day, domain, reach_days=0) -%}
    {{ day }} in (
        select stale.day + reach.step::integer
        from {{ source('control', 'stale_days') }} as stale
        cross join range(-{{ reach_days }}, {{ reach_days }} + 1) as reach (step)
        where stale.domain = '{{ domain }}'
    )
{%- endmacro %}
