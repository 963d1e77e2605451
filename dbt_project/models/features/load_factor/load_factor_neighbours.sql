-- Advanced pickup. Each stretch of the curve is measured on the departures that crossed it most
-- recently, whether or not they have left, and the stretches still ahead of a leg are added up.
-- A view is a group of neighbours and a number of days to look back.

{% set groups = [
    ("flight", "flight_no, route", [7, 28, 91]),
    ("weekday", "flight_no, route, isodow(departure_date)", [56]),
    ("route", "coalesce(route, flight_no)", [1, 7, 28]),
    ("market", "market", [1, 7, 28]),
    ("network", "true", [7]),
] %}
{# A flight's own history is counted in seats, which a change of aircraft leaves alone. #}
{% set in_seats = ["flight", "weekday"] %}

with subjects as (
    select * from {{ ref('load_factor_subjects') }}
),

stretches as (
    select * from {{ ref('load_factor_stretches') }}
),

cutoff_days as (
    select distinct cutoff_at::date as day from subjects
),

{% for name, key, spans in groups %}
    {{ name }}_asked as materialized (
        select
            hash(is_simulated, {{ key }}) as neighbours,
            cutoff_at::date as day,
            list(distinct days_out) as every_days_out,
            max(days_out) as most_days_out,
            row_number() over () as asked_id
        from subjects
        group by neighbours, day
    ),

    -- Doubles add whole numbers exactly, and faster than DuckDB's wide integers.
    {{ name }}_days as (
        select
            hash(is_simulated, {{ key }}) as neighbours,
            known_at::date as day,
            from_days,
            to_days,
            sum(at_start::double) as at_start,
            sum(at_end::double) as at_end,
            sum({{ 100 if name in in_seats else "seats" }}::double) as unit
        from stretches
        where {{ is_near('known_at::date', 'select day from cutoff_days', 1 - spans[-1], 0) }}
        group by all
    ),

    -- Each day counts once, under the shortest of the spans that reach it.
    {{ name }}_rings as (
        select
            asked.asked_id,
            past.from_days,
            past.to_days,
            case
                {% for days in spans %}
                    when past.day > asked.day - {{ days }} then {{ days }}
                {% endfor %}
            end as span,
            sum(past.at_start) as at_start,
            sum(past.at_end) as at_end,
            sum(past.unit) as unit
        from {{ name }}_asked as asked
        inner join {{ name }}_days as past
            on
                asked.neighbours = past.neighbours
                and past.day between asked.day - {{ spans[-1] - 1 }} and asked.day
                and past.to_days < asked.most_days_out + 9
        group by all
    ),

    {{ name }}_spans as (
        select
            {% for days in spans %}
                sum(at_start) filter (where span <= {{ days }}) as started_{{ days }},
                sum(at_end) filter (where span <= {{ days }}) as ended_{{ days }},
                sum(unit) filter (where span <= {{ days }}) as unit_{{ days }},
            {% endfor %}
            asked_id,
            from_days,
            to_days
        from {{ name }}_rings
        group by asked_id, from_days, to_days
    ),

    {{ name }}_sums as materialized (
        select
            sums.*,
            asked.neighbours,
            asked.day,
            listed.days_out,
            sums.from_days - sums.to_days as stretch_days
        from {{ name }}_asked as asked
        cross join unnest(asked.every_days_out) as listed (days_out)
        inner join {{ name }}_spans as sums
            on asked.asked_id = sums.asked_id and listed.days_out + 9 > sums.to_days
    ),

    {% for days in spans %}
        {{ name }}_{{ days }}_sums as (
            select
                *,
                ended_{{ days }} / unit_{{ days }} as level,
                ln((ended_{{ days }} + 100) / (started_{{ days }} + 100)) as growth,
                (ended_{{ days }} - started_{{ days }}) / unit_{{ days }} as pickup
            from {{ name }}_sums
            where unit_{{ days }} > 0
        ),

        {{ name }}_{{ days }} as (
            select
                neighbours,
                day,
                days_out,
                sum(greatest(least(from_days, days_out) - to_days, 0)) = days_out + 1 as is_whole,
                arg_min(level, to_days) filter (where to_days >= days_out) as level,
                {{ exact_sum(
                    "growth * nullif(" ~ share_between("days_out + 9", "days_out") ~ ", 0)"
                ) }} as pace,
                {{ exact_sum(
                    "growth * nullif(" ~ share_between("days_out", "days_out * 2 / 3") ~ ", 0)"
                ) }} as next_growth,
                {{ exact_sum("growth * " ~ share_between("days_out", -1)) }} as total_growth,
                {{ exact_sum("pickup * " ~ share_between("days_out", -1)) }} as pickup
            from {{ name }}_{{ days }}_sums
            group by neighbours, day, days_out
        ),
    {% endfor %}
{% endfor %}

keyed as (
    select
        {% for name, key, spans in groups %}
            hash(is_simulated, {{ key }}) as {{ name }}_key,
        {% endfor %}
        leg_id,
        cutoff_at,
        cutoff_at::date as day,
        days_out,
        capacity
    from subjects
)

select
    {% for name, key, spans in groups %}
        {% set per_seat = " / keyed.capacity" if name in in_seats else "" %}
        {% for days in spans %}
            {% set view = name ~ "_" ~ days %}
            {{ view }}.level{{ per_seat }} as {{ view }}_level,
            {{ view }}.pace as {{ view }}_pace,
            {{ view }}.next_growth as {{ view }}_next_growth,
            if({{ view }}.is_whole, {{ view }}.total_growth, null) as {{ view }}_growth,
            if({{ view }}.is_whole, {{ view }}.pickup{{ per_seat }}, null) as {{ view }}_pickup,
        {% endfor %}
    {% endfor %}
    keyed.leg_id,
    keyed.cutoff_at
from keyed
{% for name, key, spans in groups %}
    {% for days in spans %}
        left join {{ name }}_{{ days }}
            on
                keyed.{{ name }}_key = {{ name }}_{{ days }}.neighbours
                and keyed.day = {{ name }}_{{ days }}.day
                and keyed.days_out = {{ name }}_{{ days }}.days_out
    {% endfor %}
{% endfor %}
