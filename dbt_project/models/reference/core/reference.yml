sources:
  - name: reference
    tables:
      - name: airports
        description: Airports with an IATA code, from the airportsdata package.
        columns:
          - name: iata
            data_type: varchar
            description: Three-letter code.
          - name: icao
            data_type: varchar
            description: Four-letter code, which is also the weather station.
          - name: name
            data_type: varchar
            description: Name.
          - name: city
            data_type: varchar
            description: City served.
          - name: country
            data_type: varchar
            description: ISO code.
          - name: time_zone
            data_type: varchar
            description: IANA name.
          - name: latitude
            data_type: double
            description: Degrees north.
          - name: longitude
            data_type: double
            description: Degrees east.
          - name: elevation_ft
            data_type: double
            description: Above sea level.

      - name: holidays
        description: >
          Public holidays of the countries that a task has asked for, from the holidays package.
        columns:
          - name: country
            data_type: varchar
            description: ISO code.
          - name: holiday_date
            data_type: date
            description: The day.
          - name: name
            data_type: varchar
            description: Its name.
