{{ config(materialized='incremental') }}

select * from {{ ref('dated_pulls') }}
where {{ is_stale('pull_date', 'flights_as_of') }} and finished_at <= {{ as_of() }}
