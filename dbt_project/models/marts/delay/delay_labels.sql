select
    departures.flight_id,
    departures.flight_date,
    departures.airport,
    departures.is_simulated,
    departures.is_late,
    departures.delay_minutes,
    departures.basis,
    departures.actual_departure_at,
    departures.known_at,
    inbounds.inbound_id,
    inbounds.ground_minutes,
    inbounds.inbound_delay_minutes
from {{ ref('delay_movements') }} as departures
left join {{ ref('delay_flown_inbounds') }} as inbounds on departures.flight_id = inbounds.flight_id
where departures.is_departure and departures.is_late is not null
