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
),

latest as (
    select
        asked.flight_id,
        asked.cutoff_at,
        max(struct_pack(
            observations.observed_at,
            observations.known_at,
            visibility_m := observations.visibility_m::float,
            observations.ceiling_ft,
            wind_kt := greatest(observations.wind_speed_kt, observations.wind_gust_kt)::float,
            temperature_c := observations.temperature_c::float,
            dewpoint_spread_c := (observations.temperature_c - observations.dewpoint_c)::float,
            precipitation_mm := observations.precipitation_mm::float,
            is_severe_weather := regexp_matches(
                coalesce(observations.present_weather, ''), 'TS|SN|FZ|GR'
            )
        )) as report
    from asked
    inner join observations
        on
            asked.station = observations.station
            and asked.is_simulated = observations.is_simulated
            and asked.span = epoch_ms(observations.observed_at) // {{ span_ms }}
    where
        observations.known_at <= asked.cutoff_at
        and epoch_ms(asked.cutoff_at) - epoch_ms(observations.observed_at) <= {{ span_ms }}
    group by asked.flight_id, asked.cutoff_at
)

select
    flight_id,
    cutoff_at,
    report.* exclude (observed_at)
from latest
