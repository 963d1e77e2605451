"""The delay models' inputs: every declared feature that is a number."""

import re
from collections.abc import Iterator
from datetime import timedelta

from offblock.lifecycle.monitors.base import Signal, Topic, Watch
from offblock.products.delay.scope import TASK, forecast_airports
from offblock.warehouse import declarations
from offblock.warehouse.connection import Connection
from offblock.warehouse.run import Run

# These move with the calendar, or with the lead times that the job itself picks.
NOT_WATCHED = re.compile("holiday|^weekday$|^month|day_of_year|horizon")
# These move together in a bad season. They share an alert, which must not hide the others'.
OF_DELAYS = re.compile("_minutes$|_share$|_late$|_overdue$|cancelled")
NUMBERS = ("boolean", "tinyint", "smallint", "integer", "bigint", "float", "double")


def _signals(run: Run, con: Connection) -> Iterator[Signal]:
    from offblock.lifecycle.monitors import signals
    from offblock_ml.monitors.drift import MANY_MEASURES

    mart = declarations.mart("delay_features")
    names = [
        column.name
        for column in mart.columns
        if column.name in mart.model_inputs
        and column.data_type in NUMBERS
        and not NOT_WATCHED.search(column.name)
    ]
    groups = {
        "inputs on recent delays": [name for name in names if OF_DELAYS.search(name)],
        "inputs on weather and schedule": [name for name in names if not OF_DELAYS.search(name)],
    }
    for airport in forecast_airports(run, con):
        until = signals.last_whole_day(run.as_of, airport.zone)
        for subject, own in groups.items():
            yield from signals.inputs(
                Topic("drift", airport.iata, subject, airport.is_simulated),
                con,
                """select flight_date as period_date, * from marts.delay_features
                where airport = ? and flight_date between ? and ?""",
                [airport.iata, until - timedelta(signals.HISTORY_DAYS), until],
                own,
                MANY_MEASURES,
            )


WATCH = Watch(TASK, ("drift",), _signals)
