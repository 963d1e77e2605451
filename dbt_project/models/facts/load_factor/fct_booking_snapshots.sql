-- A snapshot is known from its own day as first stated. A later export's change to it is known from
-- that export's day.

with statements as (
    select
        *,
        departure_date - days_out as snapshot_date
    from {{ ref('booking_curve_rows') }}
    where leg_id is not null
    qualify row_number() over (
        partition by leg_id, days_out, greatest(export_date, snapshot_date)
        order by loaded_at desc, bookings desc, capacity desc
    ) = 1
),

versions as (
    select
        *,
        row_number() over in_order > 1 as is_revision
    from statements
    window in_order as (partition by leg_id, days_out order by export_date)
    qualify (bookings, capacity) is distinct from lag((bookings, capacity)) over in_order
),

legs as (
    select
        leg_id,
        any_value(coalesce(route, leg, '')) as route
    from {{ ref('fct_booking_schedules') }}
    group by leg_id
),

flown as (
    select * from {{ ref('flown_capacities') }}
)

select
    versions.leg_id,
    versions.departure_date,
    versions.days_out,
    versions.bookings,
    versions.capacity,
    coalesce(on_weekday.weekday_capacity, recent.recent_capacity) as usual_capacity,
    versions.is_revision,
    versions.is_simulated,
    {{ start_of('if(versions.is_revision, versions.export_date, versions.snapshot_date)') }}
        as known_at,
    versions.loaded_at
from versions
inner join legs on versions.leg_id = legs.leg_id
{% for name in ['recent', 'on_weekday'] %}
    asof left join flown as {{ name }}
        on
            versions.is_simulated = {{ name }}.is_simulated
            and versions.flight_no = {{ name }}.flight_no
            and legs.route = {{ name }}.route
            {{ 'and isodow(versions.departure_date) = on_weekday.weekday' if loop.last }}
            and versions.snapshot_date > {{ name }}.departure_date
{% endfor %}
