sources:
  - name: raw
    tables:
      - name: hourly_weather
        description: Rows of decoded hourly weather tables.
        config:
          meta:
            by_day: {domain: weather, column: hour_at}
        columns:
          - name: station
            data_type: varchar
            description: ICAO code.
          - name: hour_at
            data_type: timestamptz
            description: Start of the hour in which the report was made.
          - name: temperature_f
            data_type: double
            description: Degrees Fahrenheit.
          - name: dewpoint_f
            data_type: double
            description: Degrees Fahrenheit.
          - name: wind_direction_degrees
            data_type: double
            description: Where the wind comes from.
          - name: wind_speed_mph
            data_type: double
            description: Statute miles an hour.
          - name: precipitation_inches
            data_type: double
            description: In the past hour.
          - name: pressure_hpa
            data_type: double
            description: At sea level.
          - name: visibility_miles
            data_type: double
            description: Statute miles.
          - name: problem
            data_type: varchar
            description: Why the row is set aside. Null for a usable row.
          - name: row_text
            data_type: varchar
            description: The row as it was read, if it is set aside.
          - name: batch_id
            data_type: varchar
            description: The load or pull that brought the row.
          - name: loaded_at
            data_type: timestamptz
            description: When it was loaded.
          - name: is_simulated
            data_type: boolean
            description: Whether a simulator made it.
