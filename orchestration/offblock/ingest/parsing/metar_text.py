"""Decodes one METAR. Its month comes from the caller, never from the clock."""

import re
import warnings
from datetime import UTC, datetime, timedelta
from typing import Any

from metar.Metar import Metar

from offblock.ingest.parsing.rows import Row, set_aside

HEADING = re.compile(
    r"\b(?P<station>[A-Z][A-Z0-9]{3}) +(?:COR +)?(?P<day>\d\d)(?P<hour>\d\d)(?P<minute>\d\d)Z\b"
)
CORRECTION = re.compile(r"\b(?:COR|CC[A-Z])\b")
# The observation ends where a trend, a military colour state or the remarks begin.
OBSERVATION_END = re.compile(
    r" (?:TEMPO|BECMG|NOSIG|RMK|INTER|PROB\d\d|FM\d{4}|(?:BLACK)?(?:BLU|WHT|GRN|YLO|AMB|RED))\b"
)
# The remarks that refine the observation: tenths of a degree, rain and sea-level pressure.
USEFUL_REMARK = re.compile(r"\b(?:T[01]\d{3}[01]\d{3}|P\d{4}|SLP\d{3})\b")
# The kinds of group, in the order that the library needs. Observers sometimes swap two.
GROUP_ORDER = tuple(
    map(
        re.compile,
        (
            r"(?:\d{3}|VRB|///)[\dPG/]+(?:KT|MPS|KMH)",
            r"\d{3}V\d{3}",
            r"\d{4}(?:NDV|[NSEW]{1,2})?|[MP]?[\d/ ]+(?:SM|KM)|CAVOK",
            r"R\d\d[LRC]?/[MP]?\d{4}(?:V[MP]?\d{4})?(?:FT)?/?[UDN]?",
            r"[-+]?(?:VC|MI|PR|BC|DR|BL|SH|TS|FZ|DZ|RA|SN|SG|IC|PL|G[RS]|UP|BR|F[GU]|HZ|SQ)+",
            r"(?:FEW|SCT|BKN|OVC|VV)[\d/]{3}\S*|NSC|NCD|CLR|SKC",
            r"M?\d\d/(?:M?\d\d)?",
            r"[AQ]\d{4}",
        ),
    )
)
CEILING_COVERS = ("BKN", "OVC", "VV")
LONGEST_REPORT = 1000
# By the first word of the library's text for a distance.
BOUNDS = {"greater": "at_least", "less": "at_most"}


def observed_at(text: str, near: datetime, days_before: int = 26) -> datetime | None:
    """The time in the report that is nearest to `near`. A late correction may lie well before."""
    if not (heading := HEADING.search(text.upper())):
        return None
    day, hour, minute = (int(heading[name]) for name in ("day", "hour", "minute"))
    dates = (near.astimezone(UTC) + timedelta(step) for step in range(1, -days_before - 1, -1))
    date = next((each for each in dates if each.day == day), None)
    if date is None or hour > 23 or minute > 59:
        return None
    return date.replace(hour=hour, minute=minute, second=0, microsecond=0)


def decode(text: str, near: datetime | None) -> Row:
    """A row of `raw.metars`. `near` is about when the report was made or received."""
    line = " ".join(text.upper().split()).rstrip("= ")
    heading = HEADING.search(line)
    if not heading or len(line) > LONGEST_REPORT:
        return set_aside("not a METAR", text)
    if not (instant := near and observed_at(line, near)):
        return set_aside("no date that fits the day in the report", text)
    rest = line[heading.end() :]
    if re.search(r"^(?: AUTO| COR)* NIL\b", rest):
        return set_aside("NIL report, which is no observation", text)
    # The library would read a missing visibility, `////`, as 10 km.
    body = re.sub(r" /+(?:NDV|SM)?(?= |$)", "", OBSERVATION_END.split(rest)[0])
    remarks = " ".join(USEFUL_REMARK.findall(rest.partition(" RMK")[2]))
    start = f"{heading['station']} {instant:%d%H%M}Z"
    with warnings.catch_warnings(action="ignore"):
        report = Metar(
            f"{start} {_in_order(CORRECTION.sub('', body))} RMK {remarks}",
            instant.month,
            instant.year,
            strict=False,
        )
    measures = _measures(report)
    if all(value is None for value in measures.values()):
        return set_aside("no group could be decoded", text)
    is_corrected = bool(CORRECTION.search(line[: heading.end()] + body))
    return measures | {
        "station": heading["station"],
        "observed_at": instant,
        "is_corrected": is_corrected,
        # One spelling, so that the same report from two services is one version.
        "report": f"{start}{' COR' * is_corrected} {CORRECTION.sub('', rest).strip()}",
    }


def _in_order(body: str) -> str:
    """Sort a report's groups into the standard order. An unknown one stays behind its neighbour."""
    place, placed = -1, []
    for group in re.findall(r"\b\d \d/\d+SM\b|\S+", body):
        place = next((i for i, kind in enumerate(GROUP_ORDER) if kind.fullmatch(group)), place)
        placed.append((place, group))
    return " ".join(group for _, group in sorted(placed, key=lambda each: each[0]))


def _has_ceiling(report: Any) -> bool | None:
    """Whether there is a ceiling, even of unknown height. None if the sky was not observed."""
    covers = {cover for cover, *_ in report.sky if cover.strip("/")}
    return not covers.isdisjoint(CEILING_COVERS) if covers or "CAVOK" in report.code else None


def _measures(report: Any) -> Row:
    ceilings = [
        height.value("FT") for cover, height, _ in report.sky if cover in CEILING_COVERS and height
    ]
    groups = ("".join(part for part in group if part).strip("/") for group in report.weather)
    return {
        "temperature_c": _value(report.temp, "C"),
        "dewpoint_c": _value(report.dewpt, "C"),
        "wind_direction_degrees": report.wind_dir and round(report.wind_dir.value()),
        "wind_speed_kt": _value(report.wind_speed, "KT"),
        "wind_gust_kt": _value(report.wind_gust, "KT"),
        "visibility_m": _value(report.vis, "M", digits=0),
        "visibility_bound": report.vis and _bound(report),
        "ceiling_ft": round(min(ceilings)) if ceilings else None,
        "has_ceiling": _has_ceiling(report),
        "precipitation_mm": report.precip_1hr and round(report.precip_1hr.value("IN") * 25.4, 2),
        "pressure_hpa": _value(report.press_sea_level or report.press, "HPA"),
        "present_weather": " ".join(filter(None, groups)) or None,
    }


def _bound(report: Any) -> str | None:
    return "at_least" if "CAVOK" in report.code else BOUNDS.get(report.vis.string().split()[0])


def _value(measure: Any, unit: str, digits: int = 1) -> float | None:
    return None if measure is None else float(round(measure.value(unit), digits))
