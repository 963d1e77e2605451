-- The arrivals most likely to bring a departure's aircraft, by the schedule and by earlier days.
-- It is drawn up once for each flight, day and state of the schedule, not for each cutoff.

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
        legs.flight_key,
        legs.slot_key
    from {{ ref('delay_flights') }} as subjects
    inner join {{ ref('delay_legs') }} as legs using (airport, flight_id)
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
),

nearby as (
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
),

{% set counts = {
    'pair': 'hash(nearby.flight_key, nearby.inbound_key)',
    'slots': 'hash(nearby.slot_key, nearby.inbound_slot_key)',
    'outbound': 'nearby.flight_key',
    'inbound': 'nearby.inbound_key',
    'outbound_slot': 'nearby.slot_key',
} %}

weighed as (
    select
        nearby.* exclude (day_index, slot_key, scheduled_departure_at),
        (coalesce(pair.slow, 0) / (coalesce(outbound.slow, 0) + 500))::float as paired_share,
        (coalesce(pair.fast, 0) / (coalesce(outbound.fast, 0) + 50))::float as paired_lately_share,
        (
            coalesce(pair.weekly[nearby.day_index], 0)
            / (coalesce(outbound.weekly[nearby.day_index], 0) + 200)
        )::float as paired_weekday_share,
        (coalesce(pair.slow, 0) / (coalesce(inbound.slow, 0) + 500))::float as inbound_paired_share,
        (coalesce(slots.slow, 0) / (coalesce(outbound_slot.slow, 0) + 500))::float
            as slots_paired_share,
        (coalesce(outbound.slow, 0) / 1000)::float as outbound_pairings,
        (coalesce(inbound.slow, 0) / 1000)::float as inbound_pairings,
        (inbound.slow_ground_minutes / inbound.slow)::float as inbound_usual_ground_minutes,
        (outbound.slow_ground_minutes / outbound.slow)::float as usual_ground_minutes
    from nearby
    {% for name, pair_key in counts.items() %}
        left join {{ ref('delay_pairing_counts') }} as {{ name }}
            on
                {{ pair_key }} = {{ name }}.pair_key
                and nearby.history_date = {{ name }}.history_date
    {% endfor %}
)

select
    *,
    count(*) over one_list as rivals,
    -- Only a rough order, to cut the list. The model learns the real one.
    row_number() over (
        one_list order by
            paired_share + paired_lately_share + paired_weekday_share + inbound_paired_share
            + slots_paired_share + is_same_number::integer + 0.1 * is_out_and_back::integer
            + 0.3 * exp(-abs(ground_minutes - 65) / 45) desc,
            inbound_id
    ) as shortlist_rank
from weighed
window one_list as (partition by flight_id, history_date, schedule_seen_at)
qualify shortlist_rank <= 12
