{# The flights that could be booked, one row each, for describing those flights themselves. #}
{% macro timetable(condition) -%}
    select
        * replace (
            {{ own_schedule('departure') }} as scheduled_departure_at,
            {{ own_schedule('arrival') }} as scheduled_arrival_at
        ),
        {{ minutes_between(own_schedule('departure'), own_schedule('arrival')) }} as block_minutes
    from {{ ref('fct_schedules') }}
    where {{ condition }} and is_timetabled
{%- endmacro %}


{# Each day within three of a US federal holiday, with the nearest one. #}
{% macro days_near_holidays() -%}
    select
        holiday_date + step::integer as flight_date,
        name as holiday,
        step::integer as days_from_holiday
    from {{ source('reference', 'holidays') }}
    cross join range(-3, 4) as steps (step)
    where country = 'US' and name not like '%observed%'
    qualify row_number() over (
        partition by holiday_date + step::integer order by abs(step), step, name
    ) = 1
{%- endmacro %}


{# Weeks since 1970, which start on Thursdays in UTC. #}
{% macro week_number(instant) -%}
    (epoch_us({{ instant }}) // 604800000000)::integer
{%- endmacro %}
