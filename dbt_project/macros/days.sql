{# True for the days that this run rebuilds, and those within reach of them. #}
{% macro is_stale(day, domain, reach_days=0) -%}
    {{ day }} in (
        select stale.day + reach.step::integer
        from {{ source('control', 'stale_days') }} as stale
        cross join range(-{{ reach_days }}, {{ reach_days }} + 1) as reach (step)
        where stale.domain = '{{ domain }}'
    )
{%- endmacro %}


{# The other half of an incremental model, which selects its stale days and appends them. #}
{% macro delete_stale_days() -%}
    {%- set by_day = config.meta_get('by_day') if execute else none -%}
    {%- if by_day and is_incremental() -%}
        delete from {{ this }}
        where {{ by_day.column }} is null or {{ by_day.column }}::date in (
            select day from control.stale_days where domain = '{{ by_day.domain }}'
        )
    {%- endif -%}
{%- endmacro %}
