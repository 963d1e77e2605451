-- The requested legs as they stood at each cutoff, less those known to be cancelled.

{% set looks_back = [9, 24, 39, 69] %}

with schedules as (
    select * from {{ ref('fct_booking_schedules') }}
    where leg_id in (select leg_id from {{ ref('load_factor_requests') }})
),

scheduled as (
    select
        schedules.* exclude (leg, cabins, loaded_at),
        requests.cutoff_at,
        (schedules.departure_date - requests.cutoff_at::date)::integer as days_out
    from {{ ref('load_factor_requests') }} as requests
    asof join schedules
        on requests.leg_id = schedules.leg_id and requests.cutoff_at >= schedules.known_at
),

-- Pace is measured without groups, which come and go as blocks.
snapshots as (
    select
        * replace (bookings - group_bookings as bookings),
        coalesce(
            lead(known_at) over (partition by leg_id, days_out order by known_at), 'infinity'
        ) as revised_at
    from {{ ref('fct_booking_snapshots') }}
    where
        departure_date in (select departure_date from scheduled)
        and leg_id in (select leg_id from scheduled)
),

-- The leg's own curve as it stood at the cutoff, revisions included.
spans as (
    select
        snapshots.*,
        scheduled.cutoff_at,
        lag(snapshots.days_out) over curve as earlier_days_out,
        lag(snapshots.bookings) over curve as earlier_bookings
    from scheduled
    inner join snapshots
        on
            scheduled.leg_id = snapshots.leg_id
            and scheduled.cutoff_at >= snapshots.known_at
            and scheduled.cutoff_at < snapshots.revised_at
    window curve as (
        partition by scheduled.leg_id, scheduled.cutoff_at order by snapshots.days_out desc
    )
),

curves as (
    select
        scheduled.leg_id,
        scheduled.cutoff_at,
        min(spans.days_out) as snapshot_days_out,
        arg_min(spans.bookings, spans.days_out) as individual_bookings,
        arg_min(spans.group_bookings, spans.days_out) as group_bookings,
        arg_min(spans.capacity, spans.days_out) as capacity,
        arg_min(spans.usual_capacity, spans.days_out) as usual_capacity,
        {% for days in looks_back %}
            arg_max_null(
                {{ bookings_at('scheduled.days_out + ' ~ days) }}, spans.days_out
            ) filter (where spans.days_out <= scheduled.days_out + {{ days }})
                as bookings_{{ days }}_before,
        {% endfor %}
        max(spans.known_at) as known_at
    from scheduled
    inner join spans using (leg_id, cutoff_at)
    group by scheduled.leg_id, scheduled.cutoff_at
)

select
    scheduled.* exclude (capacity, known_at, is_cancelled),
    curves.* exclude (leg_id, cutoff_at, capacity, usual_capacity, known_at),
    if(
        curves.known_at >= scheduled.known_at,
        coalesce(curves.capacity, scheduled.capacity, curves.usual_capacity),
        coalesce(scheduled.capacity, curves.capacity, curves.usual_capacity)
    ) as capacity,
    greatest(scheduled.known_at, curves.known_at) as known_at
from scheduled
left join curves using (leg_id, cutoff_at)
where not scheduled.is_cancelled
