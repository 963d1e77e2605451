{# The columns are never null, and no two rows share them. Of a growing table, give `by_day`: only
   the days being rebuilt are tested, since the others passed when they were built. #}
{% test unique_key(model, columns, by_day=none) %}
    {% set key = columns | join(', ') %}
    select {{ key }}
    from {{ model }}
    {% if by_day %}
        where {{ by_day.column }} is null or {{ is_stale(by_day.column, by_day.domain) }}
    {% endif %}
    -- A window spills to disk. Grouping tens of millions of keys runs out of memory.
    qualify row_number() over (partition by {{ key }}) > 1 or {{ columns | join(' is null or ') }} is null
{% endtest %}
