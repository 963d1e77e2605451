-- Each snapshot as first stated, with the one before it. The passengers flown are the last, at -1
-- days out.

{% set in_reach %}
    departure_date > (select min(cutoff_at)::date - 100 from {{ ref('load_factor_requests') }})
{% endset %}

with points as (
    select
        leg_id,
        days_out,
        bookings,
        capacity,
        usual_capacity,
        known_at
    from {{ ref('fct_booking_snapshots') }}
    where {{ in_reach }} and not is_revision

    union all

    select
        leg_id,
        -1 as days_out,
        passengers as bookings,
        capacity,
        null as usual_capacity,
        known_at
    from {{ ref('fct_booking_outcomes') }}
    where {{ in_reach }} and passengers is not null
)

select
    leg_id,
    days_out,
    bookings,
    usual_capacity,
    known_at,
    lag(days_out) over curve as earlier_days_out,
    lag(bookings) over curve as earlier_bookings,
    last_value(capacity ignore nulls) over curve as capacity
from points
window curve as (partition by leg_id order by days_out desc)
