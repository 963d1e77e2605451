{# Schemas are named as in Offblock, with no prefix. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ custom_schema_name or 'project' }}
{%- endmacro %}
