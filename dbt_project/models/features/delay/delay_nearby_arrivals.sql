{{ config(materialized='view') }}

-- The carrier's arrivals in the hours before each departure, by the schedule that it could see.
{% set longest_ground_minutes = 300 %}

with departures as (
    select distinct
        subjects.airport,
        subjects.is_simulated,
        subjects.flight_id,
        subjects.history_date,
        subjects.carrier,
        subjects.flight_number,
        subjects.other_airport,
        subjects.scheduled_departure_at,
        subjects.schedule_seen_at,
        least(greatest(subjects.local_at::date - subjects.history_date, 0), 2) + 1 as day_index,
        -- A flight whose schedule is only assumed has no leg yet.
        coalesce(legs.flight_key, {{ flight_key('subjects', 'true') }}) as flight_key,
        coalesce(legs.slot_key, {{ slot_key('subjects', 'true') }}) as slot_key
    from {{ ref('delay_flights') }} as subjects
    left join {{ ref('delay_legs') }} as legs using (airport, flight_id)
),

arrivals as (
    select
        *,
        epoch_ms(scheduled_at) // 3600000 + later.hours as departure_hour
    from {{ ref('delay_legs') }}
    cross join range({{ longest_ground_minutes // 60 + 1 }}) as later (hours)
    where
        not is_departure
        and flight_date >= (select min(flight_date) - 3 from {{ ref('delay_subjects') }})
)

select
    departures.* exclude (airport, is_simulated, carrier, flight_number, other_airport),
    arrivals.flight_id as inbound_id,
    arrivals.flight_key as inbound_key,
    arrivals.slot_key as inbound_slot_key,
    {{ minutes_between('arrivals.scheduled_at', 'departures.scheduled_departure_at') }}
        as ground_minutes,
    coalesce(departures.flight_number = arrivals.flight_number, false) as is_same_number,
    departures.other_airport = arrivals.other_airport as is_out_and_back
from departures
inner join arrivals
    on
        departures.airport = arrivals.airport
        and departures.is_simulated = arrivals.is_simulated
        and departures.carrier = arrivals.carrier
        and epoch_ms(departures.scheduled_departure_at) // 3600000 = arrivals.departure_hour
where
    ground_minutes between 15 and {{ longest_ground_minutes }}
    and arrivals.schedule_known_at <= departures.schedule_seen_at
