-- Every departure from and arrival at the airports asked about, in reach of the requests.
-- A row mixes facts of different ages, so each part comes with the time that it became known.

with airports as (
    select distinct
        subjects.airport,
        subjects.is_simulated,
        listed.time_zone
    from {{ ref('delay_subjects') }} as subjects
    inner join {{ source('reference', 'airports') }} as listed on subjects.airport = listed.iata
),

ends as (
    select
        schedules.*,
        airports.airport,
        airports.time_zone,
        schedules.origin = airports.airport as is_departure,
        if(is_departure, schedules.scheduled_departure_at, schedules.scheduled_arrival_at)
            as scheduled_at
    from (
        select
            *,
            unnest([origin, destination]) as airport
        from {{ ref('delay_schedules') }}
    ) as schedules
    inner join airports using (airport, is_simulated)
    where scheduled_at is not null
    qualify row_number() over (
        partition by schedules.flight_id, airports.airport
        order by schedules.known_at, schedules.borrowed_days, scheduled_at
    ) = 1
),

{% set of_these_flights = in_reach() ~ ' and flight_id in (select flight_id from ends)' %}

departures as (
    {{ first_known('fct_departures', of_these_flights) }}
),

arrivals as (
    {{ first_known('fct_arrivals', of_these_flights) }}
),

joined as (
    select
        ends.airport,
        ends.is_simulated,
        ends.time_zone,
        ends.flight_id,
        ends.flight_date,
        ends.is_departure,
        ends.carrier,
        ends.flight_number,
        if(ends.is_departure, ends.destination, ends.origin) as other_airport,
        ends.scheduled_at,
        timezone(ends.time_zone, ends.scheduled_at) as local_at,
        ends.known_at as schedule_known_at,
        coalesce(
            {{ minutes_between('ends.scheduled_departure_at', 'ends.scheduled_arrival_at') }},
            {{ usual_block_minutes('ends.distance_miles') }}
        ) as block_minutes,
        ends.distance_miles,
        ends.scheduled_departure_at,
        departures.status as departure_status,
        departures.delay_minutes as departure_delay_minutes,
        departures.tail_number as departure_tail_number,
        coalesce(departures.aircraft_type, left(departures.tail_number, 2)) as departure_fleet,
        if(departures.known_at is null, null, greatest(departures.known_at, ends.known_at))
            as departure_known_at,
        if(arrivals.known_at is null, null, greatest(arrivals.known_at, ends.known_at))
            as arrival_known_at,
        arrivals.delay_minutes as arrival_delay_minutes,
        {% for column in ['status', 'is_late', 'delay_minutes', 'tail_number', 'gate'] %}
            if(ends.is_departure, departures.{{ column }}, arrivals.{{ column }}) as {{ column }},
        {% endfor %}
        if(ends.is_departure, departures.aircraft_type, arrivals.aircraft_type) as aircraft_type,
        if(ends.is_departure, departures.actual_departure_at, arrivals.actual_arrival_at)
            as actual_at
    from ends
    left join departures on ends.flight_id = departures.flight_id
    left join arrivals on ends.flight_id = arrivals.flight_id
)

select
    *,
    hour(local_at)::integer as local_hour,
    isodow(local_at)::integer as weekday,
    if(is_departure, departure_known_at, arrival_known_at) as known_at,
    {{ history_date('known_at', 'time_zone') }} as known_date,
    -- With no type given, registrations that start alike are mostly of one subfleet.
    coalesce(aircraft_type, left(tail_number, 2)) as fleet,
    {{ flight_key('joined', 'is_departure') }} as flight_key,
    {{ slot_key('joined', 'is_departure') }} as slot_key
from joined
