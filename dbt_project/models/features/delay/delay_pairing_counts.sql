-- Recency-weighted counts of past pairings, on each day that a cutoff falls on. `pair_key` is a
-- hash of what is counted: a departure with an inbound, or either with any partner.

with counted as (
    select
        pairings.known_date,
        pairings.ground_minutes,
        unnest([
            hash(pairings.flight_key, pairings.inbound_key),
            hash(pairings.slot_key, pairings.inbound_slot_key),
            pairings.flight_key,
            pairings.inbound_key,
            pairings.slot_key
        ]) as pair_key
    from {{ ref('delay_pairings') }} as pairings
    where pairings.known_date <= pairings.flight_date + 3
),

-- The flight that a cutoff asks about is on the cutoff's own day, the next or the one after.
ages as (
    select
        *,
        {{ recency('age_days', 7) }} as slow,
        {{ recency('age_days', 1.5) }} as fast,
    {% for ahead in range(3) %}
        if((age_days + {{ ahead }}) % 7 = 0, {{ recency('age_days', 14) }}, 0)
            as weekly_{{ ahead }}{{ ',' if not loop.last }}
    {% endfor %}
    from {{ days_before_cutoffs(28) }}
)

select
    counted.pair_key,
    ages.history_date,
    sum(ages.slow)::integer as slow,
    sum(ages.fast)::integer as fast,
    [sum(ages.weekly_0)::integer, sum(ages.weekly_1)::integer, sum(ages.weekly_2)::integer]
        as weekly,
    sum(ages.slow * least(greatest(counted.ground_minutes, 0), 240))::bigint as slow_ground_minutes
from counted
inner join ages on counted.known_date = ages.known_date
group by counted.pair_key, ages.history_date
