-- The latest observation known at each cutoff, unless it is over three hours old.

with subjects as (
    select * from {{ ref('delay_subjects') }}
),

observations as (
    select * from {{ ref('fct_weather') }}
    where
        station in (select station from subjects)
        and observed_date between
        (select min(cutoff_at)::date - 1 from subjects) and (select max(cutoff_at)::date from subjects)
    -- A late correction of an old report does not displace a newer report.
    qualify
        observed_at = max(observed_at) over (partition by station, is_simulated order by known_at)
        and row_number() over (
            partition by station, is_simulated, known_at order by observed_at desc, loaded_at desc
        ) = 1
)

select
    subjects.flight_id,
    subjects.cutoff_at,
    observations.visibility_m::float as visibility_m,
    observations.ceiling_ft,
    greatest(observations.wind_speed_kt, observations.wind_gust_kt)::float as wind_kt,
    observations.temperature_c::float as temperature_c,
    (observations.temperature_c - observations.dewpoint_c)::float as dewpoint_spread_c,
    observations.precipitation_mm::float as precipitation_mm,
    regexp_matches(coalesce(observations.present_weather, ''), 'TS|SN|FZ|GR') as is_severe_weather,
    observations.known_at
from subjects
asof inner join observations
    on
        subjects.station = observations.station
        and subjects.is_simulated = observations.is_simulated
        and subjects.cutoff_at >= observations.known_at
where {{ minutes_between('observations.observed_at', 'subjects.cutoff_at') }} <= 180
