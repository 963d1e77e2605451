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
    {{ is_near(day, stale, '-' ~ reach_days, reach_days) }}
{%- endmacro %}

{# The incremental strategy: the model selects its stale days, and they replace those stored. A row
   with no day belongs to no version, so it goes too. #}
{% macro get_incremental_versioned_days_sql(arg_dict) -%}
    {%- set by_day = config.meta_require('by_day') -%}
    delete from {{ arg_dict.target_relation }}
    where {{ by_day.column }} is null or {{ by_day.column }}::date in (
        select day from control.stale_days where domain = '{{ by_day.domain }}'
    );
    insert into {{ arg_dict.target_relation }} by name select * from {{ arg_dict.temp_relation }}
{%- endmacro %}
