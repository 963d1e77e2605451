-- Every curve cut at the same checkpoints, whatever days its snapshots fall on. A stretch is known
-- once a snapshot at or after its end is. Bookings are in hundredths, so that sums are exact.

{% set capacity = 'coalesce(stretches.capacity, schedules.capacity, stretches.usual_capacity)' %}

with checkpoints as (
    select unnest([180, 120, 90, 60, 45, 30, 21, 14, 10, 7, 3, 0, -1]) as days
),

spans as (
    select * from {{ ref('load_factor_spans') }}
),

schedules as (
    select * from {{ ref('fct_booking_schedules') }}
    where leg_id in (select leg_id from spans)
),

crossings as (
    select
        spans.leg_id,
        spans.known_at,
        spans.capacity,
        spans.usual_capacity,
        checkpoints.days as to_days,
        round(100 * {{ bookings_at('checkpoints.days') }})::integer as at_end
    from spans
    inner join checkpoints
        on
            spans.days_out <= checkpoints.days
            and coalesce(spans.earlier_days_out, spans.days_out + 1) > checkpoints.days
),

stretches as (
    select
        *,
        lag(to_days) over curve as from_days,
        lag(at_end) over curve as at_start
    from crossings
    window curve as (partition by leg_id order by to_days desc)
),

-- A stretch of a flight with no past waits until its aircraft is stated.
first_stated as (
    select
        leg_id,
        arg_min(capacity, known_at) as capacity,
        min(known_at) as known_at
    from schedules
    where capacity is not null
    group by leg_id
)

select
    schedules.is_simulated,
    schedules.flight_no,
    schedules.route,
    schedules.market,
    schedules.departure_date,
    stretches.from_days,
    stretches.to_days,
    stretches.at_start,
    stretches.at_end,
    100 * coalesce({{ capacity }}, first_stated.capacity) as seats,
    if({{ capacity }} is null, first_stated.known_at, stretches.known_at) as known_at
from stretches
asof join schedules
    on stretches.leg_id = schedules.leg_id and stretches.known_at >= schedules.known_at
left join first_stated on stretches.leg_id = first_stated.leg_id
where
    stretches.from_days is not null
    and seats is not null
    and not schedules.is_cancelled
    and ({{ capacity }} is not null or first_stated.known_at::date <= schedules.departure_date + 1)
    and stretches.to_days < (select max(days_out) + 9 from {{ ref('load_factor_subjects') }})
