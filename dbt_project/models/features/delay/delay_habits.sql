-- The subfleet and the gate that each flight used most lately, on each day that a cutoff falls on.

with ages as (
    select
        *,
        {{ recency('age_days', 5) }} as weight
    from {{ days_before_cutoffs(14) }}
),

used as (
    select
        flight_key,
        known_date,
        unnest(['fleet', 'gate']) as kind,
        unnest([fleet, gate]) as choice
    from {{ ref('delay_legs') }}
    where is_late is not null and known_date <= flight_date + 2
),

weighed as (
    select
        used.flight_key,
        ages.history_date,
        used.kind,
        used.choice,
        sum(ages.weight)::integer as weight
    from used
    inner join ages on used.known_date = ages.known_date
    where used.choice is not null
    group by used.flight_key, ages.history_date, used.kind, used.choice
)

select
    *,
    (weight / sum(weight) over same_kind)::float as share,
    row_number() over (same_kind order by weight desc, choice) = 1 as is_usual
from weighed
window same_kind as (partition by flight_key, history_date, kind)
