{% macro as_of() -%}
    (select run.as_of from {{ source('control', 'run') }} as run)
{%- endmacro %}


{# Instants are added and subtracted as numbers: no calendar is involved, and it is faster. #}
{% macro plus_minutes(instant, minutes) -%}
    make_timestamptz(epoch_us({{ instant }}) + ({{ minutes }})::bigint * 60000000)
{%- endmacro %}


{% macro minutes_between(earlier, later) -%}
    floor((epoch_us({{ later }}) - epoch_us({{ earlier }})) / 60000000)::integer
{%- endmacro %}


{# Minutes after midnight of a clock written hhmm. 2400 is the end of the day. #}
{% macro clock_minutes(hhmm) -%}
    ({{ hhmm }} // 100 * 60 + {{ hhmm }} % 100)
{%- endmacro %}


{# The number that is `minutes` give or take whole days, and lies nearest to `near`. #}
{% macro nearest_by_days(minutes, near) -%}
    ({{ minutes }} + 1440 * round(({{ near }} - ({{ minutes }})) / 1440)::integer)
{%- endmacro %}


{# 00:00 UTC on a date. #}
{% macro start_of(day) -%}
    make_timestamptz(epoch_us({{ day }}))
{%- endmacro %}
