"""Reads flight files: any of the BTS layouts, an airline's legs, or an airport's movements."""

import re
from collections.abc import Mapping
from pathlib import Path

from offblock.ingest.parsing import places, tabular, times, values
from offblock.ingest.parsing.tabular import Tabular
from offblock.ingest.parsing.values import SAMPLED_ROWS
from offblock.ingest.sources.flight_files import bts, legs, movements, titles
from offblock.warehouse.batches import RawWriter
from offblock.warehouse.connection import literal, scalar

# BTS's "Detailed Statistics" name their one airport only above the header.
AIRPORT_ABOVE = re.compile(r"Airport:.*\(([A-Z]{3})\)")
DESIGNATOR = r"'^([A-Z]{3}|[A-Z][A-Z0-9]|[0-9][A-Z])[\pZ-]*(\d{1,4}[A-Z]?)$'"
# A cell that names its day: a spreadsheet's serial number, `14.07.2026 06:30` or `14JUL26 0630`.
DATED = r"^\d{5}|\d[-/. ]?[\pL\d]+[-/. ]\d+[T ,]|\pL{3}\d"


def read(out: RawWriter, path: Path, options: Mapping[str, str]) -> None:
    for table in tabular.tables(
        out,
        path,
        titles.ALIASES,
        "flights",
        titles.HEADERLESS,
        meanings=titles.MEANINGS,
        options=options,
    ):
        places.add_airports(out.con)
        table = _with_carrier(table)
        if table.columns & {"other_airport", "scheduled_at"} or (
            "direction" in table.columns and "scheduled_departure_clock" not in table.columns
        ):
            movements.read(out, table, options)
        elif _has_instants(table := _with_ends(table), options):
            legs.read(out, table, options)
        else:
            bts.read(out, table, options)


def _with_carrier(table: Tabular) -> Tabular:
    """Split the carrier off the flight number, as an airline's own system writes `ZZ 0091`."""
    if "flight_number" not in table.columns or ("carrier" in table.columns and not table.mapped):
        return table
    written = "upper(trim(flight_number))"
    cells = {"flight_number": f"regexp_replace({written}, {DESIGNATOR}, '\\2')"}
    carrier = f"regexp_extract({written}, {DESIGNATOR}, 1)"
    if "carrier" not in table.columns:
        sample = f"select bool_or({carrier} != '') from (from source limit {SAMPLED_ROWS})"
        if not scalar(table.con, sample):
            return table
        cells["carrier"] = carrier
    return table.adding(cells)


def _with_ends(table: Tabular) -> Tabular:
    missing = [name for name in ("origin", "destination") if name not in table.columns]
    if len(missing) == 1 and (named := AIRPORT_ABOVE.search(table.heading.above)):
        return table.adding({missing[0]: literal(named[1])})
    if missing and "route" in table.columns:
        route = f"upper({places.spelling('route')}), '^([A-Z]{{3,4}})[^A-Z]*([A-Z]{{3,4}})$'"
        return table.adding(
            {"origin": f"regexp_extract({route}, 1)", "destination": f"regexp_extract({route}, 2)"}
        )
    return table


def _is_own_layout(table: Tabular) -> bool:
    """Whether the scheduled departure is mapped, or has a title that BTS does not use.

    Kaggle's copy of BTS has such a title too, but no date column.
    """
    if "scheduled_departure_clock" in table.mapped:
        return True
    has_own_title = table.has_title("scheduled_departure", "scheduled_departure_at")
    return has_own_title and "flight_date" in table.columns


def _has_instants(table: Tabular, options: Mapping[str, str]) -> bool:
    """Whether its times are other than BTS's, which are clocks in each airport's own time."""
    if "scheduled_departure_clock" not in table.columns:
        return False
    if _is_own_layout(table) and options.get("time_zone", times.LOCAL) != times.LOCAL:
        return True
    is_dated = (
        f"regexp_matches(cell, '{DATED}') and not regexp_matches(cell, '{values.CLOCK_PREFIX}')"
    )
    sample = f"select scheduled_departure_clock as cell from source limit {SAMPLED_ROWS}"
    query = f"select avg(({is_dated})::integer) > 0.5 from ({sample}) where cell != ''"
    return bool(scalar(table.con, query))
