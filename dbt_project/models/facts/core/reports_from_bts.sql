{{ config(materialized='view') }}

-- Only the scheduled departure and, if no duration is given, the scheduled arrival go through a
-- time zone. All else is minutes added to them, so midnight and DST cannot disturb it.

with located as (
    select
        flights.*,
        origins.time_zone as origin_zone,
        destinations.time_zone as destination_zone,
        {{ clock_minutes('flights.scheduled_departure_clock') }} as due_out,
        {{ clock_minutes('flights.actual_departure_clock') }} as went_out,
        {{ clock_minutes('flights.scheduled_arrival_clock') }} as due_in,
        {{ clock_minutes('flights.actual_arrival_clock') }} as came_in,
        coalesce(
            flights.distance_miles, {{ miles_between('origins', 'destinations') }}::integer
        ) as miles,
        -- A delay floored at zero is exact only when it is positive. At zero the clocks say how
        -- early the flight was, but cannot make it late.
        coalesce(
            flights.departure_delay_minutes, nullif(flights.departure_delay_floored_minutes, 0)
        ) as given_departure_delay,
        coalesce(
            flights.arrival_delay_minutes, nullif(flights.arrival_delay_floored_minutes, 0)
        ) as given_arrival_delay
    from {{ ref('stg_bts_flights') }} as flights
    inner join {{ source('reference', 'airports') }} as origins on flights.origin = origins.iata
    left join {{ source('reference', 'airports') }} as destinations
        on flights.destination = destinations.iata
),

departures as (
    select
        *,
        case
            when due_out is not null then timezone(origin_zone, flight_date + to_minutes(due_out))
            else {{ plus_minutes(
                'timezone(origin_zone, flight_date + to_minutes(
                    (went_out - given_departure_delay + 14400) % 1440 + given_departure_delay))',
                '-given_departure_delay'
            ) }}
        end as scheduled_departure_at,
        -- A clock has no date. Take the one that fits the arrival's delay, or else the one from
        -- three hours early to twenty-one late.
        {{ nearest_by_days('went_out - due_out', 'coalesce(given_arrival_delay, 540)') }}
            as clock_delay
    from located
),

delays as (
    select
        *,
        coalesce(
            given_departure_delay,
            least(
                {{ minutes_between(
                    'scheduled_departure_at',
                    'timezone(origin_zone, flight_date + to_minutes(due_out + clock_delay))'
                ) }},
                departure_delay_floored_minutes
            )
        ) as departure_delay,
        coalesce(due_in, came_in - given_arrival_delay) as due_in_or_derived
    from departures
),

{% set local_arrival %}
    flight_date + to_minutes({{ nearest_by_days(
        'due_in_or_derived',
        'epoch(timezone(destination_zone, scheduled_departure_at) - flight_date::timestamp) / 60 + '
        ~ usual_block_minutes('miles')
    ) }})
{% endset %}

scheduled_arrivals as (
    select
        *,
        case
            when scheduled_elapsed_minutes > 0
                then {{ plus_minutes('scheduled_departure_at', 'scheduled_elapsed_minutes') }}
            else timezone(destination_zone, {{ local_arrival }})
        end as scheduled_arrival_at
    from delays
),

{% set local_due = 'timezone(destination_zone, scheduled_arrival_at)' %}
{% set local_came %}
{{ local_due }} + to_minutes({{ nearest_by_days(
        'came_in - (epoch(' ~ local_due ~ ')::bigint // 60 % 1440)',
        'coalesce(departure_delay, 0) + 240'
    ) }})
{% endset %}

arrivals as (
    select
        *,
        coalesce(
            given_arrival_delay,
            least(
                {{ minutes_between(
                    'scheduled_arrival_at', 'timezone(destination_zone, ' ~ local_came ~ ')'
                ) }},
                arrival_delay_floored_minutes
            )
        ) as arrival_delay,
        -- A file cannot know the fate of a flight that was still to come when it was loaded.
        coalesce(is_cancelled, false) and scheduled_departure_at < loaded_at as was_cancelled
    from scheduled_arrivals
)

select
    'bts' as source,
    batch_id as snapshot_id,
    is_simulated,
    loaded_at,
    carrier,
    flight_number,
    origin,
    destination,
    flight_date,
    scheduled_departure_at,
    scheduled_arrival_at,
    miles as distance_miles,
    case
        when was_cancelled then 'cancelled'
        when departure_delay is not null then 'departed'
    end as departure_status,
    if(was_cancelled, null, {{ plus_minutes('scheduled_departure_at', 'departure_delay') }})
        as actual_departure_at,
    if(was_cancelled, null, departure_delay) as departure_delay_minutes,
    'actual_gate_time' as departure_basis,
    case
        when was_cancelled then null
        when is_diverted then 'diverted'
        when arrival_delay is not null and scheduled_arrival_at is not null then 'arrived'
    end as arrival_status,
    {{ plus_minutes('scheduled_arrival_at', 'arrival_delay') }} as actual_arrival_at,
    if(is_diverted, null, arrival_delay) as arrival_delay_minutes,
    'actual_gate_time' as arrival_basis,
    actual_elapsed_minutes,
    tail_number
from arrivals
