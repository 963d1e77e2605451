"""The booking-time model's rows, and the marts written from it."""

from collections.abc import Iterable
from datetime import date

import pandas as pd
import pyarrow as pa

from offblock.base import airports
from offblock.lifecycle.models.serving import Champion
from offblock.products.booking_time import scope
from offblock.warehouse import declarations, tables
from offblock.warehouse.connection import Connection, scalar
from offblock_ml.booking_time.scorecard import INTERCEPT, Weight
from offblock_ml.booking_time.study import study
from offblock_ml.examples import Examples, as_days

LABELLED = """marts.booking_time_features as features
    join marts.booking_time_labels as labels using (flight_id, flight_date)"""


def has_examples(con: Connection) -> bool:
    return bool(scalar(con, f"select true from {LABELLED} limit 1"))


def labelled_rows(con: Connection) -> pd.DataFrame:
    return _frame(con, f"select features.*, labels.is_late from {LABELLED} order by flight_id")


def examples(con: Connection) -> Examples:
    return examples_of(labelled_rows(con))


def examples_of(rows: pd.DataFrame) -> Examples:
    inputs = [n for n in declarations.mart("booking_time_features").model_inputs if n in rows]
    return Examples(rows[inputs], rows.is_late.to_numpy(bool), as_days(rows.flight_date))


def plain_examples(con: Connection, first: date, last: date) -> Examples:
    """The plain model's seven columns for every flight of those days, with no sampling."""
    zones = [{"origin": code, "zone": a.time_zone} for code, a in airports.by_iata().items()]
    con.register("zones", pa.Table.from_pylist(zones))
    query = f"""
        select flight_date, is_late_arrival as is_late, carrier, origin, destination,
            month(flight_date)::tinyint as month, day(flight_date)::tinyint as day_of_month,
            isodow(flight_date)::tinyint as weekday,
            hour(timezone(zone, scheduled_departure_at))::tinyint as local_hour
        from marts.flights join zones using (origin)
        where {scope.HAS_ARRIVED} and flight_date between ? and ? order by flight_id"""
    return examples_of(_frame(con, query, first, last))


def _frame(con: Connection, query: str, *parameters: object) -> pd.DataFrame:
    """By way of Arrow, which makes no Python object for each text."""
    return con.sql(query, params=parameters).to_arrow_table().to_pandas(date_as_object=False)


def clear(con: Connection, names: Iterable[str]) -> None:
    for name in names:
        tables.write(con, name, [])


def write_study(con: Connection, version: str) -> None:
    """Study the plain model again whenever the champion has been retrained."""
    if scalar(con, "select any_value(version) from marts.booking_time_splits") != version:
        found = study(examples(con))
        tables.write(con, "marts.booking_time_cutoffs", found.cutoffs)
        tables.write(con, "marts.booking_time_significance", found.significance)
        tables.write(con, "marts.booking_time_splits", found.splits.assign(version=version))


def write_weights(con: Connection, model: Champion) -> int:
    version = model.version
    weights = pd.DataFrame(model.estimator.scorecard(), columns=Weight._fields)
    weights.loc[weights.term == INTERCEPT, "weight"] += version.log_odds_shift
    notes = {name: getattr(version, name) for name in ("version", "first_date", "last_date")}
    tables.write(con, "marts.booking_time_weights", weights.assign(**notes))
    return len(weights)
