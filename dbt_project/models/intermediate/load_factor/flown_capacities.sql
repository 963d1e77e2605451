-- After each departure, the aircraft that its flight had been flying. A median passes over swaps.

select
    is_simulated,
    flight_no,
    coalesce(route, leg, '') as route,
    departure_date,
    isodow(departure_date) as weekday,
    quantile_disc(capacity, 0.5) over last_seven as recent_capacity,
    -- Some flights have an aircraft of their own on one day of the week.
    if(
        count(*) over same_weekday = 3
        and min(capacity) over same_weekday = max(capacity) over same_weekday,
        capacity,
        null
    ) as weekday_capacity
from {{ ref('fct_booking_outcomes') }}
where capacity is not null and not is_cancelled
window
    last_seven as (
        partition by is_simulated, flight_no, coalesce(route, leg)
        order by departure_date rows 6 preceding
    ),
    same_weekday as (
        partition by is_simulated, flight_no, coalesce(route, leg), isodow(departure_date)
        order by departure_date range interval 14 day preceding
    )
