{# Records and pairings move on once a night: an instant belongs to the day that began at the
   last 03:00 local time, and a cutoff sees what became known on earlier such days. #}
{% macro history_date(instant, time_zone) -%}
    (timezone({{ time_zone }}, {{ instant }}) - interval 3 hour)::date
{%- endmacro %}


{# A weight that halves with age. It is an integer, so that sums of it repeat exactly. #}
{% macro recency(age_days, half_life_days) -%}
    round(1000 * pow(0.5, ({{ age_days }}) / {{ half_life_days }}))::integer
{%- endmacro %}


{# Each day that a cutoff falls on, with each of the days before it and that day's age. #}
{% macro days_before_cutoffs(most_days) -%}
    (
        select
            days.history_date,
            days.history_date - age.days::integer as known_date,
            age.days as age_days
        from (select distinct history_date from {{ ref('delay_subjects') }}) as days
        cross join range(1, {{ most_days }} + 1) as age (days)
    )
{%- endmacro %}


{# Minutes of delay with the tails cut off, so that one long delay is not a trend. Where a source
   gives minutes only for late flights, the others count as zero. #}
{% macro winsorised(delay_minutes) -%}
    least(greatest(coalesce({{ delay_minutes }}, 0), -15), 60)
{%- endmacro %}


{# One number for a group of flights at one airport. Simulated flights are in groups of their own. #}
{% macro group_key(table, name, columns=[]) -%}
    hash(
        {{ table }}.airport, {{ table }}.is_simulated, '{{ name }}'
        {%- for column in columns %}, ({{ table }}.{{ column }})::varchar{% endfor %}
    )
{%- endmacro %}


{# The groups whose recent record describes a departure. #}
{% macro record_groups() -%}
    {{ return({
        'flight': ['carrier', 'flight_number', 'other_airport'],
        'slot': ['carrier', 'other_airport', 'local_hour'],
        'route': ['carrier', 'other_airport'],
        'destination': ['other_airport'],
        'carrier_hours': ['carrier', 'local_hour // 3'],
        'hour': ['local_hour'],
        'carrier': ['carrier'],
        'flight_weekday': ['carrier', 'flight_number', 'other_airport', 'weekday'],
        'hours_weekday': ['weekday', 'local_hour // 3'],
        'weekday': ['weekday'],
        'airport': [],
    }) }}
{%- endmacro %}


{# The version of a fact that became known first. Later versions cannot change which that is. #}
{% macro first_known(model, condition) -%}
    select * from {{ ref(model) }}
    where {{ condition }}
    qualify row_number() over (partition by flight_id order by known_at, loaded_at) = 1
{%- endmacro %}


{# The flight dates that any feature of the requested flights can depend on. #}
{% macro in_reach() -%}
    flight_date between
    (select min(cutoff_at)::date from {{ ref('delay_subjects') }})
    - {{ var('delay_history_days') }} - {{ var('delay_settling_days') }}
    and (select max(flight_date) from {{ ref('delay_subjects') }})
    + {{ var('delay_lookahead_days') }}
{%- endmacro %}


{# Joins the row of delay_updates that was current at a cutoff, if there is one. #}
{% macro join_updates(flight_id, cutoff_at) -%}
    left join {{ ref('delay_updates') }} as updates
        on
            {{ flight_id }} = updates.flight_id
            and {{ cutoff_at }} >= updates.known_at
            and {{ cutoff_at }} < coalesce(updates.superseded_at, 'infinity')
{%- endmacro %}


{# What a counter of delay_tallies gained in the last hours, given rows `latest` and `before_N`. #}
{% macro in_last(hours, counter) -%}
    (latest.{{ counter }} - coalesce(before_{{ hours }}.{{ counter }}, 0))
{%- endmacro %}


{# The same as a mean, shrunk as if two punctual flights were added. #}
{% macro mean_in_last(hours, total, count) -%}
    ({{ in_last(hours, total) }} / ({{ in_last(hours, count) }} + 2))::float
{%- endmacro %}


{# One number for a flight number's route, and one for a carrier's route at an hour. #}
{% macro flight_key(table, is_departure) -%}
    hash(
        {{ table }}.airport, {{ table }}.is_simulated, {{ is_departure }}, {{ table }}.carrier,
        {{ table }}.flight_number, {{ table }}.other_airport
    )
{%- endmacro %}


{% macro slot_key(table, is_departure) -%}
    hash(
        {{ table }}.airport, {{ table }}.is_simulated, {{ is_departure }}, {{ table }}.carrier,
        {{ table }}.other_airport, hour({{ table }}.local_at)
    )
{%- endmacro %}
