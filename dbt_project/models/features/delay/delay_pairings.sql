-- Which arrival brought the aircraft of each past departure, and when that became known.

{% set of_leg %}
    legs.airport, legs.is_simulated, legs.flight_id, legs.flight_date, legs.time_zone,
    legs.flight_key, legs.slot_key, legs.is_departure, legs.scheduled_at
{% endset %}

-- An aircraft is named by its tail number, or by the address that ADS-B heard.
with sightings as (
    select
        {{ of_leg }},
        legs.tail_number as aircraft,
        legs.actual_at,
        legs.known_at
    from {{ ref('delay_legs') }} as legs
    where legs.status in ('departed', 'arrived')

    union all

    select
        {{ of_leg }},
        heard.aircraft_id as aircraft,
        heard.movement_at as actual_at,
        greatest(heard.known_at, legs.schedule_known_at) as known_at
    from {{ ref('delay_legs') }} as legs
    inner join {{ ref('fct_flight_aircraft') }} as heard
        on legs.flight_id = heard.flight_id and legs.is_departure = (heard.direction = 'departure')
),

-- An aircraft's earlier movements are looked for on the same day and the day before.
earlier as (
    select
        *,
        unnest([actual_at::date, actual_at::date + 1]) as search_date
    from sightings
),

preceded as (
    select
        departures.airport,
        departures.is_simulated,
        departures.flight_id,
        departures.flight_date,
        departures.time_zone,
        departures.flight_key,
        departures.slot_key,
        earlier.flight_id as inbound_id,
        earlier.flight_key as inbound_key,
        earlier.slot_key as inbound_slot_key,
        earlier.is_departure as is_another_departure,
        earlier.actual_at as inbound_at,
        {{ minutes_between('earlier.scheduled_at', 'departures.scheduled_at') }} as ground_minutes,
        greatest(departures.known_at, earlier.known_at) as known_at
    from sightings as departures
    inner join earlier
        on
            departures.airport = earlier.airport
            and departures.is_simulated = earlier.is_simulated
            and departures.aircraft = earlier.aircraft
            and departures.actual_at::date = earlier.search_date
            and departures.actual_at > earlier.actual_at
    where departures.is_departure
),

-- The latest of the movements known first. If that is a departure, the inbound went unseen.
latest as (
    select * from preceded
    qualify row_number() over (
        partition by flight_id order by known_at, inbound_at desc, inbound_id
    ) = 1
)

select
    * exclude (is_another_departure, inbound_at, time_zone),
    {{ history_date('known_at', 'time_zone') }} as known_date
from latest
where not is_another_departure
