{# `ist / esb` is IST-ESB. #}
{% macro tidy_route(route) -%}
    nullif(trim(regexp_replace(upper({{ route }}), '[^\pL\pN]+', '-', 'g'), '-'), '')
{%- endmacro %}


{# One leg of a flight number on one date. #}
{% macro leg_id(route, is_simulated) -%}
    (md5_number_lower(
        concat_ws('|', departure_date, flight_no, coalesce({{ route }}, leg), {{ is_simulated }})
    ) >> 1)::bigint
{%- endmacro %}


{# A load factor of 85 is 0.85. #}
{% macro as_share(load) -%}
    case when {{ load }} > 2 then {{ load }} / 100 when {{ load }} >= 0 then {{ load }} end
{%- endmacro %}


{# Classes that name no cabin share one if they state the same seats. #}
{% macro cabin_of_part() -%}
    if(cabin = '', concat(capacity), cabin)
{%- endmacro %}


{# The seats of a cabin, over its classes, which must agree. #}
{% macro seats_of_cabin() -%}
    if(min(capacity) = max(capacity), max(capacity), null)
{%- endmacro %}


{# The seats of a leg, over its cabins. A number that all of them repeat is the aircraft's. #}
{% macro seats_of_leg(seats) -%}
    case
        when count({{ seats }}) < count(*) then null
        when min({{ seats }}) = max({{ seats }}) then max({{ seats }})
        else sum({{ seats }})
    end
{%- endmacro %}


{# Whether two parts of a leg share bookings. A cabin or class of '' means all of them. #}
{% macro overlap(one, other) -%}
    ({%- for name in ['cabin', 'fare_class'] %}
        ({{ one }}.{{ name }} in ({{ other }}.{{ name }}, '') or {{ other }}.{{ name }} = '')
        {{- ' and' if loop.first }}
    {%- endfor %})
{%- endmacro %}


{# For each load that speaks of `keys`, as `version_at`: the cabins and classes that then stand. A
   part stands until a later load states it, or something that overlaps it, so a file may hold one
   cabin or correct one class. A total gives way to its own file's details. #}
{% macro standing_parts(parts, keys, replaces_all='false') -%}
    with ends as (
        select {{ keys }}, part.loaded_at, part.cabin, part.fare_class,
            min(other.loaded_at) as ended_at
        from {{ parts }} as part
        inner join {{ parts }} as other using ({{ keys }})
        where
            (other.loaded_at > part.loaded_at or other.loaded_at = part.loaded_at and (
                part.fare_class = '' and (other.fare_class != '' or part.cabin < other.cabin)
            ))
            and ({{ overlap('part', 'other') }}
                or {{ replaces_all }} and other.loaded_at > part.loaded_at)
        group by all
    )

    select part.*, versions.version_at
    from {{ parts }} as part
    left join ends using ({{ keys }}, loaded_at, cabin, fare_class)
    inner join (
        select distinct {{ keys }}, loaded_at as version_at from {{ parts }}
    ) as versions using ({{ keys }})
    where version_at >= part.loaded_at and version_at < coalesce(ends.ended_at, 'infinity')
{%- endmacro %}


{# Whether a row of fct_booking_classes is as first stated, and of a departure in the eight weeks
   before one of `weeks`. #}
{% macro is_usual_for(weeks) -%}
    {{ is_near('departure_date', 'select week_date from ' ~ weeks, -56, -1) }}
    and known_at = {{ start_of('departure_date - days_out') }}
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
