"""What a finished day on the board holds, for `doctor`."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta

from offblock.ingest.client.service import Observation
from offblock.ingest.sources.ist_board.parser import STATUSES, Flight

LATE = timedelta(minutes=15)


def statuses(flights: Sequence[Flight], mapped: Mapping[str, str]) -> Iterator[str]:
    """Each pair of a text and a code, with its count and its reading."""
    counts = Counter((f.remark or "", f.remark_code or "", f.status(mapped)) for f in flights)
    for (text, code, status), count in counts.most_common():
        seen = f"remark: {text!r} ({code or 'no code'}) on {count:,} flights"
        if status:
            yield Observation(f"{seen} is read as {status}")
        elif text or code:
            yield (
                f"{seen} is not known. Under [sources.ist_board.statuses], set {text or code!r} "
                f"to one of {', '.join(STATUSES)}"
            )
        else:
            yield Observation(f"remark: blank on {count:,} flights")


def labels(departures: Sequence[Flight], mapped: Mapping[str, str]) -> Iterator[str]:
    """Count the labels that a finished day would give. Every wait for an outcome has passed."""
    counts = Counter(_label(flight, mapped) for flight in departures)
    labelled = counts["late"] + counts["on time"]
    share = f", {counts['late'] / labelled:.1%} of them late" if labelled else ""
    estimated = sum(flight.estimated_datetime is not None for flight in departures)
    yield Observation(
        f"labels: {labelled:,} of {len(departures):,} departures would get one{share}; "
        f"{counts['cancelled']:,} are cancelled, {counts['unknown']:,} have no outcome, and "
        f"{estimated:,} have an estimate"
    )
    if counts["unknown"] > len(departures) / 2:
        yield "labels: most departures of a finished day have no outcome"


def _label(flight: Flight, mapped: Mapping[str, str]) -> str:
    status, estimate = flight.status(mapped), flight.estimated_datetime
    if status == "cancelled":
        return status
    if status == "open" or not (status or estimate):
        return "unknown"
    return "late" if estimate and estimate - flight.scheduled_datetime >= LATE else "on time"
