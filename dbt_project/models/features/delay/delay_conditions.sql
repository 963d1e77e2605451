-- How the airport, the carrier and the far end were doing at each cutoff.

{% set groups = {
    'airport': {'columns': [], 'hours': [2, 8]},
    'carrier': {'columns': ['carrier'], 'hours': [3, 24]},
    'far_end': {'columns': ['other_airport'], 'hours': [6]},
} %}

with
{% for name, group in groups.items() %}
    {{ name }}_asked as (
        select distinct
            {{ group_key('subjects', name, group.columns) }} as group_key,
            subjects.cutoff_at
        from {{ ref('delay_subjects') }} as subjects
    ),

    {{ name }}_state as (
        select
            asked.group_key,
            asked.cutoff_at,
            {% for hours in group.hours %}
                {% for way, count in [('departure', 'departed'), ('arrival', 'arrived')] %}
                    {{ mean_in_last(hours, way ~ '_minutes', count) }}
                        as {{ name }}_{{ way }}_{{ hours }}h_minutes,
                {% endfor %}
            {% endfor %}
            {% set hours = group.hours[-1] %}
            {{ mean_in_last(hours, 'away_minutes', 'away') }}
                as {{ name }}_away_{{ hours }}h_minutes,
            {{ in_last(hours, 'cancelled') }}::integer as {{ name }}_cancelled_{{ hours }}h,
            latest.departures_overdue::integer as {{ name }}_departures_overdue,
            latest.arrivals_overdue::integer as {{ name }}_arrivals_overdue,
            latest.inbound_late::integer as {{ name }}_inbound_late
        from {{ name }}_asked as asked
        asof inner join {{ ref('delay_tallies') }} as latest
            on asked.group_key = latest.group_key and asked.cutoff_at >= latest.known_at
        {% for hours in group.hours %}
            asof left join {{ ref('delay_tallies') }} as before_{{ hours }}
                on
                    asked.group_key = before_{{ hours }}.group_key
                    and {{ plus_minutes('asked.cutoff_at', -60 * hours) }}
                    >= before_{{ hours }}.known_at
        {% endfor %}
    ){{ ',' if not loop.last }}
{% endfor %}

select
    subjects.flight_id,
    subjects.cutoff_at,
    coalesce(columns(airport_state.* exclude (group_key, cutoff_at)), 0),
    coalesce(columns(carrier_state.* exclude (group_key, cutoff_at)), 0),
    coalesce(columns(far_end_state.* exclude (group_key, cutoff_at)), 0)
from {{ ref('delay_subjects') }} as subjects
{% for name, group in groups.items() %}
    left join {{ name }}_state
        on
            {{ group_key('subjects', name, group.columns) }} = {{ name }}_state.group_key
            and subjects.cutoff_at = {{ name }}_state.cutoff_at
{% endfor %}
