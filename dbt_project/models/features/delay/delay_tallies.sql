-- Running totals by the time that each fact became known. What happened in a window is the
-- difference of two totals, and a backlog is a total that rises and falls.

{% set counters = [
    'departed', 'departure_minutes', 'cancelled', 'arrived', 'arrival_minutes',
    'away', 'away_minutes', 'departures_overdue', 'arrivals_overdue', 'inbound_late'
] %}

with grouped as (
    select
        *,
        unnest([
            {{ group_key('events', 'airport') }},
            {{ group_key('events', 'carrier', ['carrier']) }},
            {{ group_key('events', 'far_end', ['other_airport']) }}
        ]) as group_key
    from {{ ref('delay_events') }} as events
)

-- Doubles hold whole numbers exactly, and their running sums are three times as fast.
select
    group_key,
    known_at,
{% for counter in counters %}
    (sum(coalesce(sum({{ counter }}), 0)::double) over so_far)::integer
        as {{ counter }}{{ ',' if not loop.last }}
{% endfor %}
from grouped
group by group_key, known_at
window so_far as (partition by group_key order by known_at rows unbounded preceding)
