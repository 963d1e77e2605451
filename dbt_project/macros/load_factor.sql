{# `ist / esb` is IST-ESB. #}
{% macro tidy_route(route) -%}
    nullif(trim(regexp_replace(upper({{ route }}), '[^\pL\pN]+', '-', 'g'), '-'), '')
{%- endmacro %}


{# Bookings `days` out, on the straight line of a row of load_factor_spans that covers that day. #}
{% macro bookings_at(days) -%}
    if(
        spans.days_out = {{ days }},
        spans.bookings,
        spans.bookings - (spans.bookings - spans.earlier_bookings)
        * ({{ days }} - spans.days_out) / (spans.earlier_days_out - spans.days_out)
    )
{%- endmacro %}


{# The share of a stretch of the booking curve that lies between two numbers of days out. #}
{% macro share_between(most, least) -%}
    (greatest(least(from_days, {{ most }}) - greatest(to_days, {{ least }}), 0) / stretch_days)
{%- endmacro %}


{# A sum that is the same in any order of rows. #}
{% macro exact_sum(value) -%}
    (sum(round(({{ value }}) * 1e6)::bigint) / 1e6)
{%- endmacro %}
