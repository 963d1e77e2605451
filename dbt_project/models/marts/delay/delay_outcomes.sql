select
    predictions.flight_id,
    horizons.lead_time,
    labels.airport,
    labels.flight_date,
    predictions.carrier,
    predictions.predicted_at,
    predictions.horizon_minutes,
    predictions.probability,
    predictions.ladder_probability,
    predictions.p90_minutes,
    predictions.model_version,
    labels.is_late,
    labels.delay_minutes,
    labels.is_simulated
from {{ source('marts', 'delay_predictions') }} as predictions
inner join {{ ref('delay_labels') }} as labels on predictions.flight_id = labels.flight_id
asof join {{ source('control', 'delay_horizons') }} as horizons
    on predictions.horizon_minutes >= horizons.least_minutes
where
    predictions.predicted_at < labels.known_at
    and predictions.flight_date >= (select min(flight_date) from {{ ref('delay_labels') }})
qualify row_number() over (
    partition by predictions.flight_id, horizons.lead_time order by predictions.issue_id desc
) = 1
