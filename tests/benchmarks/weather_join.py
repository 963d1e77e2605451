"""The point-in-time weather join beside Feast's DuckDB offline store, on made-up data.

python -m tests.benchmarks.weather_join FEAST_PYTHON

FEAST_PYTHON is the interpreter of an environment with `feast[duckdb]`, which needs other library
versions than Offblock. Both sides read the same Parquet files and return an Arrow table. Ours
runs the compiled SQL of the dbt model.
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

FLIGHTS, STATIONS, REPORTS_EACH = 500_000, 100, 25_000
MEASURES = ("visibility_m", "ceiling_ft", "wind_speed_kt", "temperature_c", "precipitation_mm")


def best_of_three(work):
    seconds = []
    for _ in range(3):
        started = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - started)
    return min(seconds), result


def write_inputs(con, folder):
    start = "timestamptz '2023-01-01 00:00Z'"
    con.execute(
        f"""copy (
            select 'S' || range % {STATIONS} as station, false as is_simulated,
                {start} + to_minutes(range // {STATIONS} * 30) as observed_at,
                observed_at::date as observed_date, observed_at + interval 15 minute as known_at,
                (hash(range) % 9999)::double as visibility_m, (range % 5000)::int as ceiling_ft,
                (range % 31)::double as wind_speed_kt, null::double as wind_gust_kt,
                (range % 29)::double as temperature_c, 1.0::double as dewpoint_c,
                0.0::double as precipitation_mm, null::varchar as present_weather,
                known_at as loaded_at
            from range({STATIONS * REPORTS_EACH})
        ) to '{folder}/weather.parquet';
        copy (
            select range as flight_id, 'S' || hash(range) % {STATIONS} as station,
                false as is_simulated, {start} + to_seconds(3600 + range * 89) as cutoff_at
            from range({FLIGHTS})
        ) to '{folder}/flights.parquet'"""
    )


def with_feast(folder):
    from datetime import timedelta

    import feast
    import pandas as pd
    import pyarrow.parquet as pq
    from feast.data_format import ParquetFormat
    from feast.types import Float64

    station = feast.Entity(name="station", value_type=feast.ValueType.STRING)
    source = feast.FileSource(
        path=f"{folder}/weather.parquet", timestamp_field="known_at", file_format=ParquetFormat()
    )
    view = feast.FeatureView(
        name="weather",
        entities=[station],
        ttl=timedelta(minutes=165),
        schema=[feast.Field(name=name, dtype=Float64) for name in MEASURES],
        source=source,
        online=False,
    )
    config = feast.RepoConfig(
        project="benchmark",
        provider="local",
        registry=f"{folder}/registry.db",
        offline_store="duckdb",
        online_store=None,
        entity_key_serialization_version=3,
    )
    store = feast.FeatureStore(config=config)
    store.apply([station, view])

    def join():
        asked = pd.read_parquet(f"{folder}/flights.parquet")
        asked = asked.rename(columns={"cutoff_at": "event_timestamp"})
        return store.get_historical_features(asked, [f"weather:{m}" for m in MEASURES]).to_arrow()

    seconds, table = best_of_three(join)
    pq.write_table(table, f"{folder}/feast.parquet")
    print(seconds)


def main(feast_python):
    from offblock.base.home import Home
    from offblock.warehouse import dbt
    from offblock.warehouse.connection import connect, scalar
    from offblock.warehouse.project import read_own

    with TemporaryDirectory() as folder, connect() as con:
        write_inputs(con, folder)
        project = read_own(dbt.own(Home(Path(folder))))
        (sql,) = project.compiled([project.nodes["features.delay_weather"]]).values()
        con.execute(
            f"""attach ':memory:' as work; use work; create schema facts; create schema features;
            create view facts.fct_weather as from '{folder}/weather.parquet';
            create view features.delay_subjects as from '{folder}/flights.parquet'"""
        )
        seconds, ours = best_of_three(lambda: con.sql(sql).to_arrow_table())
        con.register("ours", ours)
        call = f"from tests.benchmarks.weather_join import with_feast; with_feast({folder!r})"
        theirs = float(subprocess.check_output([feast_python, "-c", call]).split()[-1])
        equal = scalar(
            con,
            f"""select count(*) from ours join '{folder}/feast.parquet' as feast
            using (flight_id, visibility_m, ceiling_ft, temperature_c)""",
        )
    print(f"Offblock {seconds:.2f} s, Feast {theirs:.2f} s: {theirs / seconds:.1f} times")
    print(f"Equal results: {equal:,} of {FLIGHTS:,} flights")


if __name__ == "__main__":
    main(sys.argv[1])
