-- The arrivals most likely to bring a departure's aircraft, by the schedule and by earlier days.
-- It is drawn up once for each flight, day and state of the schedule, not for each cutoff.

{% set counts = {
    'pair': 'hash(nearby.flight_key, nearby.inbound_key)',
    'slots': 'hash(nearby.slot_key, nearby.inbound_slot_key)',
    'outbound': 'nearby.flight_key',
    'inbound': 'nearby.inbound_key',
    'outbound_slot': 'nearby.slot_key',
} %}

with weighed as (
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
    from {{ ref('delay_nearby_arrivals') }} as nearby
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
