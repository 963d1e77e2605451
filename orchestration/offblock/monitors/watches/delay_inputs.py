"""The delay models' inputs: every declared feature that is a number."""

import re
from collections.abc import Iterator
from datetime import timedelta

from offblock import declarations
from offblock.monitors.base import Signal, Topic, Watch
from offblock.run import Run
from offblock.tasks.delay.scope import TASK, forecast_airports
from offblock.warehouse.connection import Connection

# These move with the calendar, or with the lead times that the job itself picks.
NOT_WATCHED = re.compile("holiday|weekday|month|day_of_year|horizon")
NUMBERS = ("boolean", "tinyint", "smallint", "integer", "bigint", "float", "double")


def _signals(run: Run, con: Connection) -> Iterator[Signal]:
    from offblock.monitors import signals
    from offblock_ml.monitors.drift import MANY_MEASURES

    mart = declarations.mart("delay_features")
    names = [
        column.name
        for column in mart.columns
        if column.name in mart.model_inputs
        and column.data_type in NUMBERS
        and not NOT_WATCHED.search(column.name)
    ]
    for airport in forecast_airports(run, con):
        until = signals.last_whole_day(run.as_of, airport.zone)
        yield from signals.inputs(
            Topic("drift", airport.iata, "inputs", airport.is_simulated),
            con,
            """select flight_date as period_date, * from marts.delay_features
            where airport = ? and flight_date between ? and ?""",
            [airport.iata, until - timedelta(signals.HISTORY_DAYS), until],
            names,
            MANY_MEASURES,
        )


WATCH = Watch(TASK, ("drift",), _signals)
