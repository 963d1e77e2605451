"""The flights at their decision day, and one flight's booking curve."""

import datetime as dt
from collections import defaultdict

from pydantic import Field
from starlette.responses import Response

from offblock.pages import charts, listing, responses, standing
from offblock.pages.charts import Axis, Chart, Point, Series
from offblock.pages.visit import NotFoundError, Question, Row, Visit
from offblock.products.load_factor import skill
from offblock.products.load_factor.scope import NEWEST_REVISION, STANDING_REVISION, TASK
from offblock.products.load_factor.skill import RECENT_LOADS
from offblock.warehouse import declarations

MOST_DATES = 90
EMPTY = (
    "No flight has been scored. Load bookings with `offblock load bookings`, then `offblock run`."
)


class Asked(Question):
    date: dt.date | None = None
    q: str = ""
    differing: bool = False
    page: int = Field(1, ge=1)


def page(visit: Visit) -> Response:
    asked = visit.ask(Asked)
    day, scores, state = _scores(visit, asked)
    if day is None:
        why = visit.why_empty(TASK, EMPTY)
        return responses.page("empty", visit, state, title="Load factor", message=why)
    shown = listing.page_of(_chosen(scores, asked), asked.page)
    dates = visit.rows(
        f"select distinct departure_date from load_factor_scores order by 1 desc limit {MOST_DATES}"
    )
    actions = visit.rows(
        "from load_factor_overrides where departure_date = ? order by override_id", day
    )
    curves = _curves(visit, "departure_date = ?", day)
    return responses.page(
        "load_factor",
        visit,
        state,
        asked=asked,
        day=day,
        dates=sorted({day, *(row["departure_date"] for row in dates)}, reverse=True),
        scores=scores,
        differing=sum(map(_differs, scores)),
        shown=shown,
        actions={row["leg_id"]: row for row in actions},
        curves={
            leg: Chart(Axis(points[0][0], 0, {}), Axis(0, 1, {}), [Series("", "main", points)])
            for leg, points in curves.items()
        },
        withdrawn=visit.rows(
            f"""from load_factor_scores where departure_date = ?
            {NEWEST_REVISION} and probability is null""",
            day,
        ),
        record=_shadow_record(visit, state.is_simulated),
    )


def api(visit: Visit) -> Response:
    asked = visit.ask(Asked)
    day, scores, state = _scores(visit, asked)
    note = f"No flight on {day} has a score." if day else visit.why_empty(TASK, EMPTY)
    content = {"departure_date": day, "note": None if scores else note}
    rows = responses.json_rows(_chosen(scores, asked), "leg_id")
    return responses.as_json(state.as_json() | content | {"scores": rows})


def download(visit: Visit) -> Response:
    asked = visit.ask(Asked)
    day, scores, state = _scores(visit, asked)
    name = f"load-factor-{day or 'empty'}{'-simulated' * state.is_simulated}"
    columns = declarations.mart("load_factor_scores").column_names
    columns.remove("is_withdrawn")
    return responses.as_csv(name, columns, _chosen(scores, asked))


def leg(visit: Visit) -> Response:
    key, own = visit.request.path_params["key"], "where leg_id = try_cast($1 as bigint)"
    scores = visit.rows(f"from load_factor_scores {own} order by revision", key)
    if not scores:
        raise NotFoundError("No score of that flight is published.")
    score = scores[-1]
    later = visit.rows(f"from load_factor_reforecasts {own} order by revision", key)
    return responses.page(
        "leg",
        visit,
        standing.of(visit, TASK, is_simulated=score["is_simulated"]),
        score=score,
        history=sorted(scores + later, key=lambda row: (row["predicted_at"], -row["days_out"])),
        chart=_curve_chart(visit, score, (later or scores)[-1]),
        actions=visit.rows(f"from load_factor_overrides {own} order by override_id", key),
        outcome=next(iter(visit.rows(f"from load_factor_labels {own}", key)), None),
    )


def _scores(visit: Visit, asked: Asked) -> tuple[dt.date | None, list[Row], standing.Standing]:
    """The newest revision of each leg on the date asked for, or on the last date scored."""
    query = """select departure_date from load_factor_scores where probability is not null
        order by is_simulated, departure_date - days_out desc, predicted_at desc limit 1"""
    latest = next((row["departure_date"] for row in visit.rows(query)), None)
    day = latest and (asked.date or latest)
    scores = visit.rows(
        f"""from load_factor_scores where departure_date = ?
        {STANDING_REVISION}
            and is_simulated = bool_and(is_simulated) over ()
        order by probability desc, flight_no, route""",
        day,
    )
    is_simulated = any(row["is_simulated"] for row in scores)
    return day, scores, standing.of(visit, TASK, is_simulated=is_simulated)


def _differs(score: Row) -> bool:
    return bool(score["should_close"] != score["pickup_should_close"])


def _chosen(scores: list[Row], asked: Asked) -> list[Row]:
    return [
        row
        for row in scores
        if (_differs(row) or not asked.differing)
        and listing.matches(asked.q, row["flight_no"], row["route"], row["market"])
    ]


def _shadow_record(visit: Visit, is_simulated: bool) -> list[Row]:
    """The model's decisions and the pickup rule's, on the same flown legs."""
    return visit.rows(
        " union all ".join(
            f"""select '{name}' as name, count(*) as flights,
                count(*) filter ({prefix}should_close and is_full) as right_closes,
                count(*) filter ({prefix}should_close and not is_full) as wrong_closes,
                count(*) filter (not {prefix}should_close and is_full) as missed_closes,
                avg(pow({prefix}probability - is_full::integer, 2)) as brier
            from {RECENT_LOADS} having flights > 0"""
            for name, prefix in (("Model", ""), ("Pickup rule", "pickup_"))
        )
        + " order by name",
        is_simulated,
    )


def _curves(visit: Visit, condition: str, *parameters: object) -> dict[int, list[Point]]:
    """Each leg's load, by days to departure counted as negative."""
    curves = defaultdict(list)
    query = f"""select leg_id, -days_out, bookings / capacity from load_factor_curves
        where bookings is not null and capacity > 0 and {condition} order by days_out desc"""
    for leg_id, day, load in visit.con.execute(query, parameters).fetchall():
        curves[leg_id].append((day, load))
    return curves


def _curve_chart(visit: Visit, score: Row, newest: Row) -> Chart | None:
    curves = _curves(
        visit,
        """flight_no = $1 and route is not distinct from $2 and departure_date <= $3
        and ($3 - departure_date) % 7 = 0""",
        *(score["flight_no"], score["route"], score["departure_date"]),
    )
    if not (own := curves.pop(score["leg_id"], None)):
        return None
    series = [Series("Earlier weeks, same weekday", "faint", each) for each in curves.values()]
    series.append(Series("This flight", "main dots", own))
    if newest["expected_load"] is not None and own[-1][0] < 0:
        spread = charts.known((0, newest[name]) for name in ("low_load", "high_load"))
        outlook = [own[-1], (0, newest["expected_load"])]
        series += [Series("Expected, with 80% range", "good dashed", outlook)]
        series += [Series("", "good dots", spread)]
    points = [point for each in series for point in each.points]
    first = int(min(-1, *(day for day, _ in points)))
    ticks = {
        float(day): f"D{day or '-0'}" for day in range(0, first - 1, -30 if first < -45 else -7)
    }
    return Chart(Axis(first, 0, ticks), charts.shares([0, 1, *(y for _, y in points)]), series)


def evidence(visit: Visit, scope: str, is_simulated: bool) -> Row:
    """This task's part of the page about models."""
    return {
        "reliability": skill.reliability(visit, is_simulated, scope.startswith("after-")),
        "by_horizon": skill.by_days_out(visit, is_simulated),
    }


ROUTES = {
    "/load-factor": page,
    "/load-factor.csv": download,
    "/load-factor/{key}": leg,
    "/api/load-factor": api,
}
