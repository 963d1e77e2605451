{# True for the days from `first` to `last` days after any that the query `days` selects. #}
{% macro is_near(day, days, first, last) -%}
    {{ day }} in (
        select chosen.day + reach.step::integer
        from ({{ days }}) as chosen (day)
        cross join range({{ first }}, {{ last }} + 1) as reach (step)
    )
{%- endmacro %}


{# True for the days that this run rebuilds, and those within reach of them. #}
{% macro is_stale(day, domain, reach_days=0) -%}
    {%- set stale -%}
        select day from {{ source('control', 'stale_days') }} where domain = '{{ domain }}'
    {%- endset -%}
    {{ is_near(day, stale, -reach_days, reach_days) }}
{%- endmacro %}
