select
    airport,
    is_simulated,
    flight_date,
    lead_time,
    count(*) as flights,
    round(avg(is_late::integer), 6) as late_share,
    round(avg(probability), 6) as mean_probability,
    round(avg(pow(probability - is_late::integer, 2)), 6) as brier,
    round(avg(pow(ladder_probability - is_late::integer, 2)), 6) as ladder_brier,
    round(1 - brier / nullif(ladder_brier, 0), 6) as skill
from {{ ref('delay_outcomes') }}
group by airport, is_simulated, flight_date, lead_time
