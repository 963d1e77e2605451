"""Today's actions: the legs whose newest forecast disagrees with their standing decision.

Commands and pages run the same query as the night, so that an override counts as soon as it is
recorded.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

import duckdb

from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.pages import formats, listing
from offblock.pages.visit import Row
from offblock.products.load_factor import overrides
from offblock.products.load_factor.scope import ACTIONS, DECISIONS
from offblock.warehouse import declarations, tables
from offblock.warehouse.connection import Connection, records
from offblock.warehouse.published import open_published

# An analyst's word stands over the score's. An export that shows which classes are open stands over
# both, if it is the newer.
STANDING = """
    select decisions.*,
        (is_open is not null or reopen_class is not null)
            and coalesce(said.as_of_date, score_predicted_at::date, '-infinity')
                < departure_date - snapshot_days_out as is_exported,
        case when is_exported then 'export' when said.action is not null then 'analyst'
            when score_should_close is not null then 'score' else 'default' end as decided_by,
        not is_exported and coalesce(said.action = 'close', score_should_close, false) as is_closed,
        case
            when is_closed then if(is_firm_open, 'reopen', null)
            when is_firm_close then 'close'
            when is_firm_reopen and decided_by != 'analyst' then 'reopen'
        end as action
    from {decisions} as decisions
    left join (
        select leg_id, action, as_of_date from {schema}load_factor_overrides
        where withdrawn_at is null and action != 'fare-change'
        qualify override_id = max(override_id) over (partition by leg_id)
    ) as said using (leg_id)"""
RANKED = """
    select *, row_number() over (
        order by revenue_gain desc nulls last, (bookings >= capacity) is true,
            abs(probability * (1 + cost_ratio) - 1) desc, departure_date, flight_no, route
    )::integer as rank
    from (
        select *, action = 'reopen' and not is_closed as is_lower,
            if(action = 'close', 'open', 'closed') as standing,
            if(is_lower, reopen_class, close_class) as fare_class,
            if(is_lower, reopen_fare, close_fare) as fare,
            case
                when is_lower then reopen_through_class
                when action = 'close' then close_through_class
                when decided_by = 'score' then nullif(score_close_through_class, close_class)
            end as through_class,
            if(is_lower, reopen_gain, abs(close_gain)) as revenue_gain,
            if(is_lower, reopen_probability, close_probability) as decision_probability,
            if(is_lower, reopen_threshold, close_threshold) as threshold
        from ({standing}) where action is not null
    )"""


def ranked(con: Connection, schema: str = "") -> list[Row]:
    """The rows of marts.load_factor_actions, the most at stake first."""
    columns = tables.select_declared(table := declarations.mart(ACTIONS), table.column_names)
    query = RANKED.format(standing=_standing(schema))
    return records(con, f"select {columns} from ({query}) order by rank")


def _standing(schema: str = "") -> str:
    return STANDING.format(decisions=overrides.with_newest(DECISIONS, schema), schema=schema)


def chosen(rows: list[Row], search: str, day: date | None = None) -> list[Row]:
    """The legs that a search finds, by flight, route, market or the cities at either end. Exact
    matches come first."""
    return listing.found(search, [r for r in rows if day in (None, r["departure_date"])], _names)


def _names(row: Row) -> list[str | None]:
    route = row["route"] or ""
    ends = [name for code in route.split("-") for name in (code, formats.city(code))]
    return [row["flight_no"], route, row["market"], formats.cities(route), *ends]


def summary(rows: list[Row]) -> str:
    closes = sum(row["action"] == "close" for row in rows)
    gain = sum(row["revenue_gain"] or 0 for row in rows)
    worth = f", worth about {gain:,.0f} in all" * bool(gain)
    return f"{closes:,} to close and {len(rows) - closes:,} to reopen{worth}."


def standing(con: Connection, leg_id: int) -> Row | None:
    """Where one leg stands, if it is on sale."""
    query = f"from ({_standing()}) where leg_id = ?"
    return next(iter(records(con, query, leg_id)), None)


def write(con: Connection) -> list[Row]:
    tables.write(con, f"marts.{ACTIONS}", rows := ranked(con, "marts."))
    return rows


@contextmanager
def desk(home: Home) -> Iterator[Connection]:
    """What is published, with the overrides recorded since."""
    with open_published(home) as con:
        try:
            overrides.catch_up(home, con)
            yield con
        except (duckdb.CatalogException, duckdb.BinderException) as error:
            raise OffblockError(
                f"Another version of Offblock published this home ({str(error).splitlines()[0]}). "
                "`offblock run` publishes it again."
            ) from None
