-- Advanced pickup. Each stretch of the curve is measured on the departures that crossed it most
-- recently, whether or not they have left, and the stretches still ahead of a leg are added up.
-- A view is a group of neighbours and a number of days to look back.

{% set flight = "flight_no, route" %}
{% set route = "coalesce(route, flight_no)" %}
{% set views = [
    ("flight_7", flight, 7),
    ("flight_28", flight, 28),
    ("flight_91", flight, 91),
    ("weekday_56", flight ~ ", isodow(departure_date)", 56),
    ("route_1", route, 1),
    ("route_7", route, 7),
    ("route_28", route, 28),
    ("market_1", "market", 1),
    ("market_7", "market", 7),
    ("market_28", "market", 28),
    ("network_7", "true", 7),
] %}

with subjects as (
    select * from {{ ref('load_factor_subjects') }}
),

stretches as (
    select * from {{ ref('load_factor_stretches') }}
),

kinds as (
    select distinct
        from_days,
        to_days
    from stretches
),

{% for name, key, days in views %}
    {{ name }}_asked as (
        select distinct
            hash(is_simulated, {{ key }}) as neighbours,
            cutoff_at::date as day,
            days_out
        from subjects
    ),

    -- The days asked about join those with stretches, so that each has a row to end a window on.
    {{ name }}_days as (
        select
            hash(is_simulated, {{ key }}) as neighbours,
            known_at::date as day,
            from_days,
            to_days,
            sum(at_start)::bigint as at_start,
            sum(at_end)::bigint as at_end,
            sum(seats)::bigint as seats,
            count(*) as legs,
            null as days_out
        from stretches
        group by all

        union all by name

        select *
        from {{ name }}_asked
        inner join kinds on to_days < days_out + 9
    ),

    {{ name }}_sums as (
        select
            neighbours,
            day,
            days_out,
            from_days,
            to_days,
            from_days - to_days as stretch_days,
            sum(at_start) over recent as started,
            sum(at_end) over recent as ended,
            -- A flight's own history is counted in seats, which a change of aircraft leaves alone.
            {% if key.startswith(flight) %}
                100 * sum(legs) over recent as unit,
            {% else %}
                sum(seats) over recent as unit,
            {% endif %}
            ln((ended + 100) / (started + 100)) as growth
        from {{ name }}_days
        window
            recent as (
                partition by neighbours, from_days, to_days
                order by day - date '1970-01-01'
                range between {{ days - 1 }} preceding and current row
            )
        qualify days_out is not null and unit > 0
    ),

    {{ name }}_measures as (
        select
            neighbours,
            day,
            days_out,
            sum(greatest(least(from_days, days_out) - to_days, 0)) = days_out + 1 as is_whole,
            arg_min(ended / unit, to_days) filter (where to_days >= days_out) as level,
            {{ exact_sum("growth * nullif(" ~ share_between("days_out + 9", "days_out") ~ ", 0)") }}
                as pace,
            {{ exact_sum(
                "growth * nullif(" ~ share_between("days_out", "days_out * 2 / 3") ~ ", 0)"
            ) }} as next_growth,
            {{ exact_sum("growth * " ~ share_between("days_out", -1)) }} as total_growth,
            {{ exact_sum("(ended - started) / unit * " ~ share_between("days_out", -1)) }} as pickup
        from {{ name }}_sums
        group by neighbours, day, days_out
    ),
{% endfor %}

keyed as (
    select
        {% for name, key, days in views %}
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
    {% for name, key, days in views %}
        {% set per_seat = " / keyed.capacity" if key.startswith(flight) else "" %}
        {{ name }}.level{{ per_seat }} as {{ name }}_level,
        {{ name }}.pace as {{ name }}_pace,
        {{ name }}.next_growth as {{ name }}_next_growth,
        if({{ name }}.is_whole, {{ name }}.total_growth, null) as {{ name }}_growth,
        if({{ name }}.is_whole, {{ name }}.pickup{{ per_seat }}, null) as {{ name }}_pickup,
    {% endfor %}
    keyed.leg_id,
    keyed.cutoff_at
from keyed
{% for name, key, days in views %}
    left join {{ name }}_measures as {{ name }}
        on
            keyed.{{ name }}_key = {{ name }}.neighbours
            and keyed.day = {{ name }}.day
            and keyed.days_out = {{ name }}.days_out
{% endfor %}
