-- An export has no clock, so its day is read from its content: the newest snapshot, or the day
-- after the newest outcome. A file that shows nothing new is put after all that came before it.

with flight_days as (
    select * from {{ ref('stg_flight_days') }}
),

evidence as (
    select
        batch_id,
        loaded_at,
        is_simulated,
        snapshot_date as shown_date,
        true as is_snapshot
    from {{ ref('stg_booking_curves') }}

    union all

    select
        batch_id,
        loaded_at,
        is_simulated,
        if(load_factor is null, null, departure_date + 1) as shown_date,
        false as is_snapshot
    from flight_days
),

exports as (
    select
        batch_id,
        is_simulated,
        max(shown_date) as own_date,
        max(max(shown_date)) over (partition by is_simulated order by loaded_at) as newest_date,
        if(bool_or(is_snapshot) or own_date = newest_date, own_date, newest_date + 1) as export_date
    from evidence
    group by batch_id, is_simulated, loaded_at
)

select
    flight_days.* exclude (exported_date),
    -- All that is said after departure is equally late, and there the newest load wins.
    least(
        coalesce(flight_days.exported_date, exports.export_date, date '1970-01-01'),
        flight_days.departure_date + 1
    ) as stated_date
from flight_days
inner join exports using (batch_id, is_simulated)
