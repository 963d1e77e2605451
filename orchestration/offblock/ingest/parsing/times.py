"""Reads columns of instants, written as ISO, as a local date and time, or as a clock alone."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from offblock.ingest.parsing import dates, values
from offblock.ingest.parsing.tabular import Tabular
from offblock.warehouse import tables
from offblock.warehouse.connection import literal, scalar

# The value of the option `time_zone` that means each airport's own.
LOCAL = "local"
DATE_AND_TIME = re.compile(
    r"(?P<day>.{6,40}?)(?:[T ,]+(?P<hour>\d\d?)[:.]?(?P<minute>\d\d)(?::(?P<second>\d\d)[.,\d]*)?"
    r" ?(?P<half>[AP]M)? ?(?P<offset>Z|UTC|[+-]\d\d(?::?\d\d)?)?)?"
)
# A clock of 00:00 that is further than this from the earliest likely time is a placeholder.
MOST_HOURS_TO_MIDNIGHT = 9


@dataclass(frozen=True)
class Times:
    """Gives SQL over `source` for the columns that `survey` has read."""

    table: Tabular
    zone: str | None
    respelled: frozenset[str]
    """The columns with cells that are in the table `iso_times`."""
    clocks: frozenset[str]
    """The columns with cells that name no day."""

    def day(self, column: str) -> str:
        """SQL for a column's date as it is written, in whatever zone that is."""
        return f"try_cast(regexp_extract({self._iso(column)}, '^[-/.\\d]+') as date)"

    def instant(
        self,
        column: str,
        own_zone: str,
        day: str = "null",
        earliest: str = "",
        *,
        is_actual: bool = True,
    ) -> str:
        """SQL for a column's instant.

        A bare clock is put on `day`, or else is the first such time from `earliest` on.
        """
        zone = own_zone if self.zone == LOCAL else self.zone and literal(self.zone)
        if column not in self.table.columns:
            return "null::timestamptz"
        stated = values.instant(self._iso(column), zone)
        if column not in self.clocks or not zone:
            return stated
        hhmm = values.clock(self.table.value(column))
        local = f"({day})::date + to_minutes({hhmm} // 100 * 60 + {hhmm} % 100)"
        if earliest:
            wait = f"timezone({zone}, {earliest}) - ({local})"
            local += f" + to_days(ceil(epoch({wait}) / 86400)::integer)"
        if earliest and is_actual:
            limit = f"{earliest} + interval {MOST_HOURS_TO_MIDNIGHT} hours"
            local = f"if({hhmm} = 0 and timezone({zone}, {local}) > {limit}, null, {local})"
        return f"coalesce({stated}, timezone({zone}, {local}))"

    def fault(self, name: str) -> str:
        """Why a cell gave no instant."""
        hint = "" if self.zone else " with Z or an offset (see --time-zone)"
        return f"{name} is not a date and time{hint}"

    def _iso(self, column: str) -> str:
        text = self.table.value(column)
        if column not in self.respelled:
            return text
        return f"coalesce((select iso from iso_times where iso_times.written = {text}), {text})"


def survey(
    table: Tabular, columns: Sequence[str], options: Mapping[str, str], day_column: str = ""
) -> Times:
    """Put the cells that are not ISO into ISO, in the table `iso_times (written, iso)`."""
    written: dict[str, list[str]] = {}
    clocks = set()
    for column in table.columns.intersection([*columns, day_column]):
        query = f"""select cell, {values.clock("cell")} is not null from (
                select distinct {table.value(column)} as cell from source
                where not regexp_matches(upper(cell), {literal(values.ISO_TIME)}))"""
        found = table.con.execute(query).fetchall()
        clocks |= {column for _, is_clock in found if is_clock}
        written[column] = [cell for cell, is_clock in found if not is_clock]
    splits = {cell: _split(cell) for own in written.values() for cell in own}
    spellings = {split["day"] for split in splits.values() if split}
    days = dates.read_dates(table, [(spelling, {}) for spelling in spellings], options)
    rows: dict[str, str] = {}
    for column, own in written.items():
        found = [(cell, _iso(cell, splits[cell], days)) for cell in own]
        # R and spreadsheets write midnight as a bare date. A column of nothing else has no times.
        timed = f"select bool_or({table.value(column)} like '%:%') from source"
        has_times = any(iso and not iso.endswith("T00:00:00") for _, iso in found)
        if found and (has_times or column == day_column or scalar(table.con, timed)):
            rows |= {cell: iso for cell, iso in found if iso}
    table.con.execute("create or replace table iso_times (written varchar, iso varchar)")
    tables.append(table.con, "iso_times", [{"written": w, "iso": iso} for w, iso in rows.items()])
    respelled = frozenset(column for column, own in written.items() if own)
    return Times(table, options.get("time_zone"), respelled, frozenset(clocks))


def _split(cell: str) -> re.Match[str] | None:
    """A cell's day and time. In `July 14, 2026`, the last number is no time but the year."""
    split = DATE_AND_TIME.fullmatch(cell.upper())
    if split and re.fullmatch(r"\D*\d\d?\D*", split["day"]):
        return DATE_AND_TIME.fullmatch(re.sub(r"[ ,]+(?=\d{4}$)", "-", cell.upper()))
    return split


def _iso(cell: str, split: re.Match[str] | None, days: Mapping[str, date]) -> str | None:
    if serial := dates.from_serial(cell):
        return serial.isoformat()
    if not split or split["day"] not in days:
        return None
    hour, minute, second = (int(split[name] or 0) for name in ("hour", "minute", "second"))
    if split["half"]:
        hour = hour % 12 + 12 * (split["half"] == "PM")
    # The day's own spelling may hide a time that was not understood.
    if minute > 59 or hour * 60 + minute > 1440 or len(re.findall(r"\d+", split["day"])) > 3:
        return None
    midnight = datetime.combine(days[split["day"]], time())
    local = midnight + timedelta(hours=hour, minutes=minute, seconds=second)
    return local.isoformat() + (split["offset"] or "")
