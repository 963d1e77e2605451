"""METARs as the services deliver them: JSON, XML, a table, or plain lines."""

import json
import re
import warnings
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any
from xml.etree import ElementTree
from zoneinfo import ZoneInfo

from offblock.base.errors import OffblockError
from offblock.ingest.parsing import dates, metar_text, times
from offblock.ingest.parsing.rows import Row
from offblock.ingest.parsing.tabular import Tabular

ALIASES = {
    "report": ("metar", "raw_text", "rawOb", "raw", "report", "raw_metar"),
    # A date comes before a time, which may be a bare clock. The report has its own time of day.
    "observed": (
        *("valid", "valid(UTC)", "observation_time", "obsTime", "observed_at"),
        *("timestamp", "datetime", "date", "time_utc", "time", "reportTime"),
    ),
    "issued": ("receiptTime", "received_at"),
}
# As NOAA's and Ogimet's text files date a report, on its line or the one above.
LEADING_DATE = re.compile(r"(?:^|[ ,;\t\"])((?:19|20)\d\d)[-/]?(\d\d)[-/]?(\d\d)(?=[ T\d,;\t]|$)")
MONTH = re.compile(r"(?<!\d)((?:19|20)\d\d)[-_]?(0[1-9]|1[0-2])(?:[-_]?(\d\d))?(?!\d)")
# pandas would put it on today's date.
BARE_CLOCK = re.compile(r"\d\d?:\d\d[\d:.]* ?([A-Za-z]*|[-+]\d\d:?\d\d)")


def row(text: object, observed: object, issued: object = None, zone: tzinfo = UTC) -> Row:
    """Decode a report, given the times that stood beside it. One with no offset is in `zone`."""
    report = str(text or "")
    issued_at = _fitting(issued, report, days_before=26, zone=zone)
    near = _fitting(observed, report, days_before=1, zone=zone) or (None if observed else issued_at)
    return metar_text.decode(report, near) | {"issued_at": issued_at}


def from_json(name: str, text: str) -> list[Row]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise OffblockError(f"{name} is cut short, or holds more than JSON: {error}") from None
    if isinstance(document, dict):
        document = document.get("features", [document])
    if not isinstance(document, list):
        raise OffblockError(f"{name} holds no list of reports. Download it again.")
    entries = [_properties(each) for each in document]
    return [row(e.get("rawOb") or e, e.get("obsTime"), e.get("receiptTime")) for e in entries]


def _properties(entry: object) -> dict[str, Any]:
    """An entry's fields, out of any GeoJSON wrapper. One that is no report will be set aside."""
    inner = entry.get("properties", entry) if isinstance(entry, dict) else None
    return inner if isinstance(inner, dict) else {"rawOb": json.dumps(entry)}


def from_xml(name: str, text: str) -> list[Row]:
    try:
        entries = ElementTree.fromstring(text).iter("METAR")
    except ElementTree.ParseError as error:
        raise OffblockError(f"{name} is neither METARs nor whole XML: {error}") from None
    return [row(e.findtext("raw_text"), e.findtext("observation_time")) for e in entries]


def from_table(table: Tabular, zone_name: str | None = None) -> list[Row]:
    table.require("raw report", "report" in table.columns, "metar (data=metar, at Iowa)")
    table.require("time", table.columns & {"observed", "issued"}, "valid")
    if zone_name == times.LOCAL and "issued" in table.columns:
        raise OffblockError(f"{table.name}: name the zone of its receipt times with --time-zone.")
    zone = UTC if zone_name in (None, times.LOCAL) else ZoneInfo(str(zone_name))
    query = f"select {', '.join(map(table.value, ALIASES))} from source"
    return [row(text, made, got, zone) for text, made, got in table.con.execute(query).fetchall()]


def from_plain(name: str, text: str) -> Iterator[Row]:
    """Decode plain reports, which name a day but no month.

    A station's first report after a date in the text takes its month from that date, and any other
    from the station's previous report. Failing both, the month is the one in the file's `name`.
    """
    stated: datetime | None = None
    latest: dict[str, datetime] = {}
    seen_since_stated: set[str] = set()
    for line in _unwrapped(text.splitlines()):
        heading = metar_text.HEADING.search(line.upper())
        before = line[: heading.start()] if heading else line
        if date := LEADING_DATE.search(before):
            stated = next(_readings("-".join(date.groups())), stated)
            seen_since_stated.clear()
        if not heading:
            if not date:
                yield metar_text.decode(line, None)
            continue
        station = heading["station"]
        if station not in seen_since_stated and _is_near(line, stated):
            near = stated
        elif previous := latest.get(station):
            near = metar_text.observed_at(line, previous + timedelta(14), days_before=30)
        else:
            near = _day_by_name(name, heading)
        decoded = metar_text.decode(line.strip('", ;\t'), near)
        if "observed_at" in decoded:
            latest[station] = decoded["observed_at"]
            seen_since_stated.add(station)
        yield decoded


def _is_near(report: str, day: datetime | None) -> bool:
    """Whether a report is of that day, or of the one before or after it."""
    return bool(day and metar_text.observed_at(report, day, days_before=1))


def _day_by_name(name: str, heading: re.Match[str]) -> datetime:
    """A report's day, by the date or the month in the name of its file."""
    if not (named := MONTH.search(name)):
        raise OffblockError(
            f"{name}: a METAR gives its day but not its month, as in {heading[0]!r}. Put the "
            "month of the first report in the file's name, as in metars-2026-07.txt."
        )
    first = datetime(int(named[1]), int(named[2]), 1, tzinfo=UTC)
    # The file of the 1st can begin with the last report of the month before.
    if named[3] and _is_near(heading[0], day := first + timedelta(int(named[3]) - 1)):
        return day
    return first + timedelta(int(heading["day"]) - 1)


def _unwrapped(lines: Iterable[str]) -> Iterator[str]:
    """Each report on one line. Bulletins indent the rest of a long one, and end each with `=`."""
    pending = ""
    for line in lines:
        if line[:1].isspace() and not metar_text.HEADING.search(line.upper()):
            pending += line
            continue
        yield from _reports(pending)
        pending = line
    yield from _reports(pending)


def _reports(text: str) -> Iterator[str]:
    if not text.startswith("#"):
        yield from (part.strip() for part in text.split("=") if part.strip('", ;\t'))


def _fitting(spelling: object, report: str, days_before: int, zone: tzinfo) -> datetime | None:
    """The reading of a time that lies nearest to the report's own, which settles 01/02/2024."""
    to_noon = timedelta(hours=0 if ":" in str(spelling) else 12)  # A bare date means the whole day.
    fits = [
        (abs(reading + to_noon - made), reading)
        for reading in _readings(spelling, zone)
        if (made := metar_text.observed_at(report, reading, days_before))
    ]
    return min(fits)[1] if fits else None


def _readings(spelling: Any, zone: tzinfo = UTC) -> Iterator[datetime]:
    text = str(spelling or "").strip()
    if not re.search(r"\d", text) or len(text) > dates.LONGEST_DATE or BARE_CLOCK.fullmatch(text):
        return
    if re.fullmatch(r"\d{9,10}(\.\d+)?", text):
        yield datetime.fromtimestamp(float(text), UTC)
        return
    if re.fullmatch(r"[12]\d{12}", text):  # Milliseconds, as pandas writes JSON.
        yield datetime.fromtimestamp(int(text) / 1000, UTC)
        return
    try:
        instants = [dates.from_serial(text) or datetime.fromisoformat(text)]
    except ValueError:
        instants = _as_spreadsheets_write(text)
    for instant in instants:
        if 1900 < instant.year < 2200:
            yield instant.replace(tzinfo=instant.tzinfo or zone).astimezone(UTC)


def _as_spreadsheets_write(text: str) -> list[datetime]:
    import pandas as pd

    with warnings.catch_warnings(action="ignore"):
        stamps = [pd.to_datetime(text, errors="coerce", dayfirst=each) for each in (False, True)]
    return [stamp.to_pydatetime() for stamp in stamps if stamp is not pd.NaT]
