select * from {{ source('marts', 'delay_predictions') }}
