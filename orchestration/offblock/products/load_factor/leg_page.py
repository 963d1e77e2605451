"""One leg: where it stands, its curve over those of earlier weeks, and all that was said of it."""

from collections import defaultdict

from starlette.responses import Response

from offblock.pages import charts, formats, responses, standing
from offblock.pages.charts import Axis, Chart, Point, Series
from offblock.pages.visit import NotFoundError, Row, Visit
from offblock.products.load_factor import actions, desk_pages, overrides
from offblock.products.load_factor.scope import REFORECASTS, TASK, configured

EARLIER_WEEKS = 4
# Room for some overbooking. Only the leg's own curve raises it.
HIGHEST_LOAD = 1.1


def page(visit: Visit) -> Response:
    key, own = visit.request.path_params["key"], "where leg_id = try_cast($1 as bigint)"
    overrides.catch_up(visit.home, visit.con)
    scores = visit.rows(f"from {overrides.scores()} {own} order by revision", key)
    later = visit.rows(f"from {REFORECASTS} {own} order by revision", key)
    history = sorted(scores + later, key=lambda row: (row["predicted_at"], -row["days_out"]))
    if not history:
        raise NotFoundError("No score of that flight is published.")
    score, newest = next(reversed(scores), None), history[-1]
    todo = [row for row in actions.ranked(visit.con) if row["leg_id"] == newest["leg_id"]]
    return responses.page(
        "leg",
        visit,
        standing.of(visit, TASK, is_simulated=newest["is_simulated"]),
        score=score,
        newest=newest,
        history=history,
        now=actions.standing(visit.con, newest["leg_id"]),
        todo=next(iter(todo), None),
        chart=_chart(visit, score, newest),
        classes=visit.rows(
            f"""from load_factor_classes {own} qualify cutoff_at = max(cutoff_at) over ()
            order by fare nulls last, cabin, fare_class""",
            key,
        ),
        overrides=visit.rows(f"from {overrides.MART} {own} order by override_id desc", key),
        outcome=next(iter(visit.rows(f"from load_factor_labels {own}", key)), None),
        meaning=desk_pages.meaning(visit, any(row["close_class"] for row in history)),
    )


def curves(visit: Visit, condition: str, *parameters: object) -> dict[int, list[Point]]:
    """Each leg's load, by days to departure counted as negative."""
    found = defaultdict(list)
    query = f"""select leg_id, -days_out, bookings / capacity from load_factor_curves
        where bookings is not null and capacity > 0 and {condition} order by days_out desc"""
    for leg_id, day, load in visit.con.execute(query, parameters).fetchall():
        found[leg_id].append((day, load))
    return found


def _chart(visit: Visit, score: Row | None, newest: Row) -> Chart | None:
    weeks = visit.rows(
        f"""select distinct leg_id, curves.departure_date, load_factor, is_cancelled
        from load_factor_curves as curves left join load_factor_labels using (leg_id)
        where flight_no = $1 and route is not distinct from $2 and curves.departure_date < $3
            and ($3 - curves.departure_date) % 7 = 0
        order by 2 desc limit {EARLIER_WEEKS}""",
        *(newest[name] for name in ("flight_no", "route", "departure_date")),
    )
    drawn = curves(visit, "leg_id in ?", [leg["leg_id"] for leg in (newest, *weeks)])
    if not (own := drawn[newest["leg_id"]]):
        return None
    series = [Series("This flight", "main thick dots", own)]
    if newest["expected_load"] is not None and own[-1][0] < 0:
        spread = charts.known((0, newest[name]) for name in ("low_load", "high_load"))
        outlook = [own[-1], (0, newest["expected_load"])]
        series += [Series("Expected, with 80% range", "good dashed", outlook)]
        series += [Series("", "good dots", spread)]
    top = max(HIGHEST_LOAD, *(load for each in series for _, load in each.points))
    earlier = [_week(n, week, drawn[week["leg_id"]], top) for n, week in enumerate(weeks, 1)]

    settings = configured(visit.home)
    decision_days = score["days_out"] if score else settings.decision_days
    first = int(min(-decision_days, *(points[0][0] for points in drawn.values() if points)))
    days = range(0, first - 1, -30 if first < -45 else -7)
    decided = {-float(decision_days): f"Decision day, D-{decision_days}"}
    x = Axis(first, 0, {float(day): f"D{day or '-0'}" for day in days}, decided)
    ticks = {
        load: text for load, text in charts.shares([0, top - 0.1]).ticks.items() if load <= top
    }
    y = Axis(0, top, ticks, {settings.full_at: f"Full, {settings.full_at * 100:g}%"})
    return Chart(x, y, earlier + series)


def _week(number: int, week: Row, points: list[Point], top: float) -> Series:
    """Its name tells how it ended, and how far it went if the plot cuts it off."""
    words = [f"{week['departure_date'].day} {week['departure_date']:%b}"]
    if week["is_cancelled"] is not None:
        flown = f"flew at {formats.percent(week['load_factor'])}"
        words.append("cancelled" if week["is_cancelled"] else flown)
    if (peak := max((load for _, load in points), default=0)) > top:
        words.append(f"booked to {formats.percent(peak)}")
    return Series(", ".join(words), f"past{number}", [(day, min(y, top)) for day, y in points])
