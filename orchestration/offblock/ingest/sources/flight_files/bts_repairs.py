"""Makes a BTS row agree with itself, or says why it cannot.

A schedule, a clock and a delay check one another, and the two durations check both ends.
"""

from collections.abc import Set
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta
from functools import cached_property

from offblock.ingest.parsing.rows import Row
from offblock.ingest.sources.flight_files import status
from offblock.ingest.sources.flight_files.bts_doubts import (
    ARRIVAL,
    DAY_SLIP_MINUTES,
    DEPARTURE,
    LONGEST_BLOCK_MINUTES,
)
from offblock.ingest.sources.flight_files.bts_ends import CREDIBLE_DELAYS, DAY, MIDDLE_DELAY, End
from offblock.warehouse.batches import NOTE_SEPARATOR

MINUTE = timedelta(minutes=1)
# A diverted flight that went on to its destination took at least this share of its schedule.
LEAST_DIVERTED_SHARE = 0.6
# A flight's two delays bear each other out if they are no further apart than this.
ALIKE_DELAY_MINUTES = 60
# Two clocks give the arrival delay that is nearest to the departure's plus this.
MIDDLE_ADDED_DELAY = 240
PLACEHOLDER_NOTE = "a 0 stands for no time"


@dataclass(frozen=True)
class Layout:
    columns: Set[str]
    is_bts: bool
    """Whether it has BTS's columns for a departure, which are blank only for a cancellation."""

    @cached_property
    def has_departure(self) -> bool:
        return not self.columns.isdisjoint(DEPARTURE)

    @cached_property
    def has_arrival(self) -> bool:
        return not self.columns.isdisjoint(ARRIVAL)


class ContradictionError(Exception):
    """Its text is the reason for which the row is set aside."""


def repaired(row: Row, layout: Layout) -> Row:
    flight = _Flight(row, layout)
    try:
        flight.repair()
    except ContradictionError as error:
        return row | {"problem": str(error)}
    note = NOTE_SEPARATOR.join(dict.fromkeys(filter(None, [row["note"], *flight.notes]))) or None
    shown = {"problem": None, "note": note, "row_text": note and row["row_text"]}
    return row | flight.cells() | shown


class _Flight:
    def __init__(self, row: Row, layout: Layout) -> None:
        self.row, self.layout, self.notes = row, layout, list[str]()
        self.midnight = datetime.combine(row["flight_date"], time())
        self.dep = End.of(row, "departure", row["origin_zone"])
        self.arr = End.of(row, "arrival", row["destination_zone"])
        self.planned: int | None = _positive(row["scheduled_elapsed_minutes"])
        self.taken: int | None = _positive(row["actual_elapsed_minutes"])
        self.air: int | None = _positive(row["air_minutes"])
        self.is_cancelled: bool | None = row["is_cancelled"]
        self.is_diverted: bool | None = row["is_diverted"]
        self.is_fate_unknown = False

    def cells(self) -> Row:
        return {
            **self.dep.cells(),
            **self.arr.cells(),
            "scheduled_elapsed_minutes": self.planned,
            "actual_elapsed_minutes": self.taken,
            "air_minutes": self.air,
            "is_cancelled": bool(self.is_cancelled),
            "is_diverted": self.is_diverted,
            "is_fate_unknown": self.is_fate_unknown,
        }

    def repair(self) -> None:
        self._read_status()
        self._drop_placeholders()
        self._find_schedule()
        self._imply_fate()
        if self.is_cancelled:
            if self.arr.clock is not None and (self.arr.delay is not None or self.taken):
                raise ContradictionError("it is cancelled, but arrived")
            self.arr.forget_outcome()
        else:
            self._mend_day_slips()
            self._settle(self.dep)
            if not self.is_diverted:
                self._settle(self.arr)
        block = self._block()
        if self.is_diverted:
            self._date_diverted_arrival(block)
        self._check_duration(block)

    def _read_status(self) -> None:
        said, row = self.row["status"], self.row
        if said == "cancelled" or (self.is_cancelled is None and row["cancellation_reason"]):
            self.is_cancelled = True
        elif said == "diverted" or row["diverted_elapsed_minutes"] or row["diverted_delay_minutes"]:
            self.is_diverted = True
        elif row["diversion_airport"] and self.is_cancelled is False and self.is_diverted is None:
            self.is_diverted = True  # Unless cancelled: BTS also names the airport of a turn-back.
        elif said not in (None, "flown"):
            if said == status.UNREAD or self.dep.has_happened:
                self.notes.append(
                    status.UNREAD_NOTE if said == status.UNREAD else status.UNFLOWN_NOTE
                )
            self.is_cancelled = self.is_diverted = False
            self.dep.forget_outcome()
            self.arr.forget_outcome()

    def _drop_placeholders(self) -> None:
        """Clear each 0 that stands for no time.

        BTS writes midnight as 2400 and other files as 0, so the rest of the row has to decide.
        """
        has_flown = bool(self.taken or self.air)
        is_unflown = self.row["actual_elapsed_minutes"] == 0 and not self.air
        are_both_due_at_zero = self.dep.due == self.arr.due == 0
        for end, is_in_doubt in (
            (self.arr, self.is_cancelled or self.is_diverted or is_unflown),
            (self.dep, self.is_cancelled or (is_unflown and not self.row["taxi_out_minutes"])),
        ):
            if end.clock == 0 and (is_in_doubt or not end.is_midnight(has_flown)):
                end.clock = None
                if not end.delay and not has_flown:
                    end.forget_outcome()
                self.notes.append(PLACEHOLDER_NOTE)
            has_flown = has_flown or self.arr.clock is not None
        if is_unflown and self.arr.clock is None and not self.arr.delay:
            self.arr.forget_outcome()
        for end in self.dep, self.arr:
            if end.due == 0 and not self._is_due_at_midnight(end, are_both_due_at_zero):
                end.due = None
                self.notes.append(PLACEHOLDER_NOTE)

    def _is_due_at_midnight(self, end: End, are_both_due_at_zero: bool) -> bool:
        if end.clock is not None and end.delay is not None:
            return self._agrees(end)
        if (fits := self._fits_plan(self.dep.due, self.arr.due)) is not None:
            return fits
        if are_both_due_at_zero:
            return False
        if (delay := end.by_clocks()) is not None:
            other = (self.arr if end is self.dep else self.dep).best_delay(delay)
            is_alike = other is not None and abs(delay - other) <= ALIKE_DELAY_MINUTES
            return is_alike or delay in CREDIBLE_DELAYS
        return not self.is_cancelled or None not in (self.dep.due, self.arr.due)

    def _find_schedule(self) -> None:
        """Require a scheduled departure. A file of arrivals gives it as arrival less duration."""
        if self.dep.due is None and self.arr.due is not None and self.planned and self.arr.zone:
            for days in 0, 1, -1:
                due_in = self._instant(self.arr, self.arr.due + days * DAY)
                local = (due_in - self.planned * MINUTE).astimezone(self.dep.zone)
                if local.date() == self.midnight.date() and self.dep.schedule is None:
                    self.dep.due = local.hour * 60 + local.minute
        if self.dep.schedule is None:
            raise ContradictionError("no scheduled departure time")

    def _imply_fate(self) -> None:
        """Infer a cancellation or a diversion from the blanks, in a layout with no flags."""
        has, has_left = self.layout.columns, self.dep.has_happened
        is_timed = (
            self.arr.delay is not None or self.arr.floored is not None or self.taken or self.air
        )
        if self.is_cancelled or self.is_diverted or is_timed:
            return
        is_silent = "is_cancelled" not in has and self.is_cancelled is None
        blank_if_diverted = {"arrival_delay_minutes", "air_minutes"}
        shows_diversions = "is_diverted" not in has and has >= blank_if_diverted
        if not has_left:
            if is_silent and self.arr.clock is None:
                self.is_cancelled = self.layout.is_bts
        elif shows_diversions and (self.arr.clock is not None or not is_silent):
            self.is_diverted = self.is_diverted is None
        elif (
            is_silent and self.arr.clock is None and self.layout.has_arrival and self.layout.is_bts
        ):
            self.is_fate_unknown = True
            self.notes.append("it left the gate, and was then either cancelled or diverted")

    def _mend_day_slips(self) -> None:
        """Add a day to a delay that ran past midnight, and was reported as a day early."""
        for end, other in (self.dep, self.arr), (self.arr, self.dep):
            if end.delay is None or other.delay is None or end.delay >= CREDIBLE_DELAYS.start:
                continue
            if other.delay - end.delay > DAY_SLIP_MINUTES:
                end.delay, end.floored = end.delay + DAY, None
                self.notes.append(f"the {end.name} delay was a day off")

    def _settle(self, end: End) -> None:
        """Where an end's schedule, clock and delay disagree, find the one that is wrong."""
        if self._agrees(end):
            return
        other, sign = (self.arr, -1) if end is self.dep else (self.dep, 1)
        implied = None
        if other.delay is not None and self.taken and self.planned:
            implied = other.delay + sign * (self.taken - self.planned)
        is_schedule_right = self._fits_plan(self.dep.due, self.arr.due)
        if is_schedule_right is False and end.clock is not None and end.delay is not None:
            end.due = (end.clock - end.delay) % DAY
            wrong = "schedule" if self._fits_plan(self.dep.due, self.arr.due) else None
        elif implied is not None and implied == end.by_clocks(implied):
            end.delay, end.floored, wrong = implied, None, "delay"
        elif implied is not None and implied == end.delay and is_schedule_right:
            end.clock, wrong = None, "clock"
        else:
            wrong = None
        if not wrong:
            raise ContradictionError(f"the {end.name}'s schedule, clock and delay disagree")
        self.notes.append(f"the {end.name}'s {wrong} was corrected from the rest of the row")

    def _agrees(self, end: End) -> bool:
        """Whether an end's clocks give its delay: to a minute, or an hour off if DST changes."""
        if (by_clocks := end.by_clocks(MIDDLE_DELAY if end.delay is None else end.delay)) is None:
            return True
        if end.delay is not None:
            gap = abs(by_clocks - end.delay)
        else:
            gap = max(by_clocks, 0) if end.floored == 0 else 0
        if gap <= 1:
            return True
        return self._do_clocks_change(end) and (gap == 60 or (end.delay is None and gap < 60))

    def _do_clocks_change(self, end: End) -> bool:
        before, after = self.midnight - timedelta(1), self.midnight + timedelta(3)
        return end.zone is not None and end.zone.utcoffset(before) != end.zone.utcoffset(after)

    def _instant(self, end: End, minutes: int) -> datetime:
        return (self.midnight + minutes * MINUTE).replace(tzinfo=end.zone, fold=1).astimezone(UTC)

    def _between(self, leaves: int | None, arrives: int | None) -> int | None:
        """The minutes from a clock at the origin until a clock at the destination next shows."""
        if leaves is None or arrives is None or not self.arr.zone:
            return None
        start = self._instant(self.dep, leaves)
        spans = (
            (self._instant(self.arr, arrives + d * DAY) - start) // MINUTE for d in range(-1, 4)
        )
        return next(span for span in spans if span >= 0)

    def _fits_plan(self, leaves: int | None, arrives: int | None) -> bool | None:
        if not self.planned or (between := self._between(leaves, arrives)) is None:
            return None
        local = (self._instant(self.dep, leaves or 0) + self.planned * MINUTE).astimezone(
            self.arr.zone
        )
        # The second test is for an arrival in the hour that the clocks repeat.
        return abs(between - self.planned) <= 1 or local.hour * 60 + local.minute == arrives

    def _block(self) -> int | None:
        """The scheduled duration. The clocks were published, so they overrule the column."""
        if self._fits_plan(self.dep.schedule, self.arr.due) is False:
            self.planned = None
            self.notes.append("the scheduled duration was corrected from the clocks")
        block = self.planned or self._between(self.dep.schedule, self.arr.schedule)
        if not self.planned and block is not None and not 0 < block <= LONGEST_BLOCK_MINUTES:
            raise ContradictionError("it is due to arrive before it leaves")
        return block

    def _date_diverted_arrival(self, block: int | None) -> None:
        """Work out a diverted flight's arrival delay. Its clock can be on any later day."""
        # Stated, so that the departure's clock is not dated by an arrival that came a day late.
        self.dep.delay = self.dep.best_delay(MIDDLE_DELAY)
        clock, delay_out = self.arr.clock, self.dep.delay or 0
        delay = self.row["diverted_delay_minutes"]
        self.taken = _positive(self.row["diverted_elapsed_minutes"])
        if (
            delay is None
            and self.arr.due is not None
            and clock is not None
            and self._agrees(self.arr)
        ):
            delay = self.arr.delay
        self.arr.forget_outcome()
        if block is None or self.row["is_destination_reached"] is False:
            return
        if self.taken and delay is None:
            delay = delay_out + self.taken - block
        elif delay is None and clock is not None and self.arr.zone:
            least = delay_out + round(LEAST_DIVERTED_SHARE * block)
            wait = self._between((self.dep.schedule or 0) + least, clock) or 0
            delay = least + wait - block
        self.arr.delay = delay

    def _check_duration(self, block: int | None) -> None:
        delay_out = self.dep.best_delay(MIDDLE_DELAY if self.arr.delay is None else self.arr.delay)
        delay_in = self.arr.best_delay((delay_out or 0) + MIDDLE_ADDED_DELAY)
        if block is None or delay_out is None or delay_in is None or self.is_cancelled:
            return
        flown = block + delay_in - delay_out
        # A delay that comes from two clocks is an hour off if they changed in between.
        may_be_off = any(
            e.delay is None and self._do_clocks_change(e) for e in (self.dep, self.arr)
        )
        if flown + 60 * may_be_off <= 0:
            raise ContradictionError("it arrives before it left")
        if not self.taken or abs(self.taken - flown) <= 1:
            return
        if None in (self.dep.delay, self.dep.clock, self.arr.delay, self.arr.clock):
            self.notes.append("its actual duration does not follow from its delays")
        else:
            self.taken = None
            self.notes.append("the actual duration was corrected from the clocks and delays")


def _positive(minutes: int | None) -> int | None:
    return minutes if minutes and minutes > 0 else None
