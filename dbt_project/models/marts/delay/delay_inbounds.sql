{{ config(materialized='incremental') }}

with seen as (
    select * from {{ ref('delay_inbound_states') }}
),

habits as (
    select * from {{ ref('delay_habits') }}
)

select
    seen.flight_id,
    seen.cutoff_at,
    seen.candidate_rank,
    seen.flight_date,
    seen.inbound_id,
    seen.inbound_flight,
    seen.state,
    seen.is_assigned,
    seen.state = 'landed' as has_landed,
    seen.state = 'airborne' as is_airborne,
    seen.state = 'overdue' as is_overdue,
    seen.state = 'lost' as is_lost,
    seen.ground_minutes,
    seen.is_same_number,
    seen.is_out_and_back,
    seen.rivals::integer as rivals,
    seen.paired_share,
    seen.paired_lately_share,
    seen.paired_weekday_share,
    seen.inbound_paired_share,
    seen.slots_paired_share,
    seen.outbound_pairings,
    seen.inbound_pairings,
    seen.usual_ground_minutes,
    seen.inbound_usual_ground_minutes,
    {% for kind in ['fleet', 'gate'] %}
        if(
            coalesce(seen.known_{{ kind }}, usual_{{ kind }}.choice) is null,
            null,
            coalesce(matching_{{ kind }}.share, 0)
        ) as {{ kind }}_share,
    {% endfor %}
    seen.known_gate = seen.assigned_gate as is_at_assigned_gate,
    seen.block_minutes,
    seen.due_minutes_ago,
    seen.known_delay_minutes,
    seen.set_off_delay_minutes,
    seen.due_off_minutes_ago,
    seen.estimated_delay_minutes as estimated_arrival_delay_minutes,
    seen.away_ground_minutes,
    seen.feeder_delay_minutes,
    records.minutes as usual_delay_minutes,
    records.recent_excess_minutes,
    own_records.excess_minutes as own_excess_minutes,
    records.excess_late_share,
    seen.known_at
from seen
{% for kind in ['fleet', 'gate'] %}
    left join habits as usual_{{ kind }}
        on
            usual_{{ kind }}.kind = '{{ kind }}' and usual_{{ kind }}.is_usual
            and seen.inbound_key = usual_{{ kind }}.flight_key
            and seen.history_date = usual_{{ kind }}.history_date
    left join habits as matching_{{ kind }}
        on
            matching_{{ kind }}.kind = '{{ kind }}'
            and seen.flight_key = matching_{{ kind }}.flight_key
            and seen.history_date = matching_{{ kind }}.history_date
            and coalesce(seen.known_{{ kind }}, usual_{{ kind }}.choice)
            = matching_{{ kind }}.choice
{% endfor %}
left join {{ ref('delay_records') }} as records
    on seen.inbound_slot_key = records.group_key and seen.history_date = records.history_date
left join {{ ref('delay_records') }} as own_records
    on seen.inbound_key = own_records.group_key and seen.history_date = own_records.history_date
