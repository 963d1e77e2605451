{# dbt's own materializations build beside a table and swap it in, which writes the new rows of a
   growing table twice. DuckDB's transactions make that needless: each of these is one statement. #}

{% materialization view, adapter='duckdb' %}
    {{ return(materialize('view', 'create or replace view ' ~ this ~ ' as')) }}
{% endmaterialization %}


{% materialization table, adapter='duckdb' %}
    {{ return(materialize('table', 'create or replace table ' ~ this ~ ' as')) }}
{% endmaterialization %}


{# The model selects its stale days, and they take the place of those stored. #}
{% materialization incremental, adapter='duckdb' %}
    {% set by_day = config.meta_require('by_day') %}
    {% set stored %}
        from duckdb_tables() where schema_name = '{{ this.schema }}' and table_name = '{{ this.name }}'
    {% endset %}
    {% set opening %}
        {% if run_query('select 1 ' ~ stored) | length %}
            delete from {{ this }}
            where {{ by_day.column }} is null or {{ by_day.column }}::date in (
                select day from control.stale_days where domain = '{{ by_day.domain }}'
            );
            insert into {{ this }} by name
        {% else %}
            create table {{ this }} as
        {% endif %}
    {% endset %}
    {{ return(materialize('table', opening)) }}
{% endmaterialization %}


{% macro materialize(kind, opening) %}
    {% call statement('main') %}
        {{ opening }} (
        {{ compiled_code }}
        )
    {% endcall %}
    {% do adapter.commit() %}
    {{ return({'relations': [this.incorporate(type=kind)]}) }}
{% endmacro %}
