"""SQL that picks out the BTS rows which `bts_repairs` must look at. It errs towards picking.

It reads the typed cells, named `read_*`, and the shifts in clock time along the route.
"""

from collections.abc import Set

DEPARTURE = ("actual_departure_clock", "departure_delay_minutes", "departure_delay_floored_minutes")
ARRIVAL_TIMES = ("actual_arrival_clock", "arrival_delay_minutes", "arrival_delay_floored_minutes")
ARRIVAL = (*ARRIVAL_TIMES, "actual_elapsed_minutes", "air_minutes")
LONGEST_BLOCK_MINUTES = 20 * 60
# Two delays that lie further apart than this may have been put on different days.
DAY_SLIP_MINUTES = 1000
CLOCKS = {
    "due_out": "read_scheduled_departure_clock",
    "went_out": "read_actual_departure_clock",
    "due_in": "read_scheduled_arrival_clock",
    "came_in": "read_actual_arrival_clock",
}
PLANNED, TAKEN = "read_scheduled_elapsed_minutes", "read_actual_elapsed_minutes"


def minutes(hhmm: str) -> str:
    """SQL for a clock as minutes after midnight."""
    return f"({hhmm} - {hhmm} // 100 * 40)"


def with_spans(query: str) -> str:
    """Add the columns that `of` needs. Clocks give a delay from 3 hours early to 21 late.

    Whole days are added before each `%`, which would keep a negative sign.
    """
    clocks = ", ".join(f"{minutes(cell)} as {name}" for name, cell in CLOCKS.items())
    return f"""select *,
            (went_out - due_out + 180 + 2880) % 1440 - 180 as clock_departure_delay,
            (came_in - due_in + 180 + 2880) % 1440 - 180 as clock_arrival_delay,
            (due_in - due_out - january_shift + 4320) % 1440 as january_block,
            (due_in - due_out - july_shift + 4320) % 1440 as july_block
        from (select *, {clocks} from ({query}))"""


def of(columns: Set[str]) -> list[str]:
    """The conditions under which a row needs a closer look, for a file with these columns."""
    delay_out, delay_in = (
        f"coalesce(read_{end}_delay_minutes, clock_{end}_delay)" for end in ("departure", "arrival")
    )
    flown = f"coalesce({PLANNED}, least(january_block, july_block)) + {delay_in} - {delay_out}"
    doubts = [
        *(f"{name} = 0" for name in CLOCKS),
        *(f"{name} <= 0" for name in (PLANNED, TAKEN, "read_air_minutes")),
        "due_out is null and went_out + read_departure_delay_minutes is null",
        *_disagreements("departure"),
        *_disagreements("arrival"),
        f"{PLANNED} != january_block and {PLANNED} != july_block",
        f"{PLANNED} is null and greatest(january_block, july_block) > {LONGEST_BLOCK_MINUTES}",
        f"{flown} not between 1 and {DAY_SLIP_MINUTES}",
        f"{TAKEN} != {flown}",
        f"(read_is_cancelled or read_is_diverted) and {_first(ARRIVAL)} is not null",
        "coalesce(read_diverted_delay_minutes, read_diverted_elapsed_minutes) is not null",
    ]
    if not {"scheduled_departure_clock", "scheduled_arrival_clock"} <= columns:
        by_clocks = "(came_in - went_out - january_shift + 4320) % 1440"
        doubts.append(f"{by_clocks} not between 1 and {DAY_SLIP_MINUTES}")
    if not {"is_cancelled", "is_diverted"} <= columns:
        # What such a layout leaves blank tells the flight's fate.
        telling = ARRIVAL[1:] if "arrival_delay_minutes" in columns else ARRIVAL
        if own := [n for n in telling if n in columns] or [n for n in DEPARTURE if n in columns]:
            doubts.append(f"{_first(tuple(own))} is null and read_is_cancelled is not true")
    if "diversion_airport" in columns and "is_diverted" not in columns:
        doubts.append("read_diversion_airport is not null")
    if "status" in columns:
        doubts.append("read_status != 'flown'")
    if "cancellation_reason" in columns and "is_cancelled" not in columns:
        doubts.append("read_cancellation_reason is not null")
    return doubts


def is_arrival_untimed() -> str:
    """True for an arrival that the row reports, but that nothing in it gives an instant."""
    delay = "coalesce(read_arrival_delay_minutes, nullif(read_arrival_delay_floored_minutes, 0))"
    is_due = f"coalesce({PLANNED}, due_in, came_in + {delay}) is not null"
    is_timed = f"if(destination_code is null, {PLANNED} + {delay} is not null, {is_due})"
    return f"""(not {is_timed} and coalesce(came_in, {delay}) is not null
        and read_is_cancelled is not true and read_is_diverted is not true)"""


def _first(names: tuple[str, ...]) -> str:
    return f"coalesce({', '.join(f'read_{name}' for name in names)})"


def _disagreements(end: str) -> list[str]:
    by_clocks = f"clock_{end}_delay"
    delay, floored = f"read_{end}_delay_minutes", f"read_{end}_delay_floored_minutes"
    return [
        f"{by_clocks} != {delay}",
        f"{delay} is null and {floored} != if({by_clocks} < 0, 0, {by_clocks})",
    ]
