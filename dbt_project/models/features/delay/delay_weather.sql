-- The latest observation known at each cutoff, unless it is over three hours old. A late
-- correction replaces its own report, and never displaces a newer one.

{% set span_ms = 3 * 3600 * 1000 %}

with subjects as (
    select * from {{ ref('delay_subjects') }}
),

-- A report that is young enough lies in the cutoff's span of three hours or in the one before.
asked as (
    select
        flight_id,
        cutoff_at,
        station,
        is_simulated,
        epoch_ms(cutoff_at) // {{ span_ms }} - unnest([0, 1]) as span
    from subjects
),

observations as not materialized (
    select * from {{ ref('fct_weather') }}
    where
        observed_date >= (select min(cutoff_at)::date - 1 from subjects)
        and observed_date <= (select max(cutoff_at)::date from subjects)
)

select
    asked.flight_id,
    asked.cutoff_at,
    observations.visibility_m::float as visibility_m,
    observations.ceiling_ft,
    greatest(observations.wind_speed_kt, observations.wind_gust_kt)::float as wind_kt,
    observations.temperature_c::float as temperature_c,
    (observations.temperature_c - observations.dewpoint_c)::float as dewpoint_spread_c,
    observations.precipitation_mm::float as precipitation_mm,
    coalesce(regexp_matches(observations.present_weather, 'TS|SN|FZ|GR'), false)
        as is_severe_weather,
    observations.known_at
from asked
inner join observations
    on
        asked.station = observations.station
        and asked.is_simulated = observations.is_simulated
        and asked.span = epoch_ms(observations.observed_at) // {{ span_ms }}
where
    observations.known_at <= asked.cutoff_at
    and epoch_ms(asked.cutoff_at) - epoch_ms(observations.observed_at) <= {{ span_ms }}
qualify row_number() over (
    partition by asked.flight_id, asked.cutoff_at
    order by observations.observed_at desc, observations.known_at desc
) = 1
