select
    predictions.flight_id,
    case
        when predictions.horizon_minutes < 60 then 'under 1 h'
        when predictions.horizon_minutes < 200 then '1 to 3 h'
        when predictions.horizon_minutes < 720 then '3 to 12 h'
        else 'over 12 h'
    end as lead_time,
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
where
    predictions.predicted_at < labels.known_at
    and predictions.flight_date >= (select min(flight_date) from {{ ref('delay_labels') }})
qualify row_number() over (
    partition by predictions.flight_id, lead_time order by predictions.issue_id desc
) = 1
