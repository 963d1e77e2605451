models:
  - name: fct_weather
    description: A row per version of a weather observation.
    config:
      meta:
        by_day: {domain: weather, column: observed_date}
