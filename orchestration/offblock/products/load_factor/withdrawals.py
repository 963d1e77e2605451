"""Takes back the scores that have lost their basis, each by a further revision."""

from offblock.products.load_factor import scoring
from offblock.products.load_factor.scope import REFORECASTS, SCORES, STANDING_REVISION
from offblock.warehouse.connection import Connection
from offblock.warehouse.run import Run

CANCELLED = "Withdrawn, as the flight is cancelled."
UNKNOWN = "Withdrawn, as no loaded file has this flight any more."


def withdraw(run: Run, con: Connection) -> int:
    """Returns how many decision-day scores it withdrew."""
    counts = {}
    for mart in SCORES, REFORECASTS:
        rows = con.execute(
            f"""select leg_id, departure_date, flight_no, route, market, days_out, is_simulated,
                revision + 1 as revision, true as is_withdrawn, false as should_close,
                false as pickup_should_close, false as is_fallback,
                if(leg_id in ({scoring.CANCELLED}), $2, $3) as note
            from (from marts.{mart} {STANDING_REVISION})
            where leg_id not in (select leg_id from facts.fct_booking_schedules)
                or leg_id in ({scoring.CANCELLED})
            order by departure_date, flight_no, route, leg_id""",
            [run.as_of, CANCELLED, UNKNOWN],
        ).df()
        counts[mart] = len(rows)
        if len(rows):
            scoring.issue(run, con, mart, rows)
    return counts[SCORES]
