-- Running totals by the time that each fact became known. What happened in a window is the
-- difference of two totals, and a backlog is a total that rises and falls.

{% set counters = [
    'departed', 'departure_minutes', 'cancelled', 'arrived', 'arrival_minutes',
    'away', 'away_minutes', 'departures_overdue', 'arrivals_overdue', 'inbound_late'
] %}

with legs as (
    select
        *,
        {{ plus_minutes('scheduled_at', 240) }} as given_up_at,
        least(given_up_at, known_at, if(departure_status = 'cancelled', departure_known_at, null))
            as settled_at,
        greatest({{ plus_minutes('scheduled_at', 10) }}, schedule_known_at) as overdue_at
    from {{ ref('delay_legs') }}
    where flight_date >= (select min(cutoff_at)::date - 5 from {{ ref('delay_subjects') }})
),

-- A fact that arrives a day late says nothing about the present. `away` is a flight's other end.
{% set group = 'airport, is_simulated, carrier, other_airport' %}
{% set is_news = '< scheduled_at + interval 1 day' %}

events as (
    select
        {{ group }},
        departure_known_at as known_at,
        (is_departure and is_late is not null)::integer as departed,
        if(is_departure, {{ tamed('delay_minutes') }}, 0) as departure_minutes,
        (departure_status = 'cancelled')::integer as cancelled,
        (not is_departure and departure_delay_minutes is not null)::integer as away,
        if(is_departure, 0, {{ tamed('departure_delay_minutes') }}) as away_minutes
    from legs
    where departure_known_at {{ is_news }}

    union all by name

    select
        {{ group }},
        arrival_known_at as known_at,
        (not is_departure)::integer as arrived,
        if(is_departure, 0, {{ tamed('arrival_delay_minutes') }}) as arrival_minutes,
        is_departure::integer as away,
        if(is_departure, {{ tamed('arrival_delay_minutes') }}, 0) as away_minutes
    from legs
    where arrival_known_at {{ is_news }} and arrival_delay_minutes is not null

    union all by name

    select
        {{ group }},
        if(change.step = 1, overdue_at, settled_at) as known_at,
        if(is_departure, change.step, 0) as departures_overdue,
        if(is_departure, 0, change.step) as arrivals_overdue
    from legs
    cross join (values (1), (-1)) as change (step)
    where overdue_at < settled_at

    union all by name

    select
        {{ group }},
        if(change.step = 1, departure_known_at, settled_at) as known_at,
        change.step as inbound_late
    from legs
    cross join (values (1), (-1)) as change (step)
    where not is_departure and departure_delay_minutes >= 20 and departure_known_at < settled_at
),

grouped as (
    select
        *,
        unnest([
            {{ group_key('events', 'airport') }},
            {{ group_key('events', 'carrier', ['carrier']) }},
            {{ group_key('events', 'far_end', ['other_airport']) }}
        ]) as group_key
    from events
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
