-- The recency-weighted record of each group of flights, on each day that a cutoff falls on.
-- A flight counts by how it did against the airport's mean that day, so that a storm is not held
-- against the flights that met it.

with outcomes as (
    select
        *,
        {{ winsorised('delay_minutes') }} as minutes,
        round(10 * (minutes - avg(minutes) over same_day))::integer as excess_tenths,
        round(1000 * (is_late::integer - avg(is_late::integer) over same_day))::integer
            as excess_late
    from {{ ref('delay_legs') }}
    -- A fact that arrives days late is stale, and would make a day's mean depend on the window.
    where is_late is not null and known_date <= flight_date + 2
    window same_day as (partition by airport, is_simulated, is_departure, known_date)
),

grouped as (
    select
        unnest(if(
            is_departure,
            [
                {% for name, columns in record_groups().items() %}
                    {{ group_key('outcomes', name, columns) }},
                {% endfor %}
            ],
            [slot_key, flight_key]
        )) as group_key,
        known_date,
        is_late,
        minutes,
        excess_tenths,
        excess_late
    from outcomes
),

daily as (
    select
        group_key,
        known_date,
        count(*)::integer as flights,
        count_if(is_late)::integer as late,
        sum(minutes)::integer as minutes,
        sum(excess_tenths)::integer as excess_tenths,
        sum(excess_late)::integer as excess_late
    from grouped
    group by group_key, known_date
),

ages as (
    select
        *,
        {{ recency('age_days', 21) }}::bigint as slow,
        {{ recency('age_days', 4) }}::bigint as fast
    from {{ days_before_cutoffs(var('delay_history_days')) }}
)

-- The constants shrink a thin record toward zero, as if a few ordinary flights were added to it.
select
    daily.group_key,
    ages.history_date,
    (sum(ages.slow * daily.flights) / 1000)::float as flights,
    (sum(ages.fast * daily.late) / sum(ages.fast * daily.flights + 1))::float as recent_late_share,
    (sum(ages.slow * daily.minutes) / sum(ages.slow * daily.flights))::float as minutes,
    (sum(ages.slow * daily.excess_tenths) / (sum(ages.slow * daily.flights) + 4000) / 10)::float
        as excess_minutes,
    (sum(ages.fast * daily.excess_tenths) / (sum(ages.fast * daily.flights) + 2000) / 10)::float
        as recent_excess_minutes,
    (sum(ages.slow * daily.excess_late) / (sum(ages.slow * daily.flights) + 4000) / 1000)::float
        as excess_late_share
from daily
inner join ages on daily.known_date = ages.known_date
group by daily.group_key, ages.history_date
