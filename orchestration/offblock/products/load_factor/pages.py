"""The flights at their decision day, under today's first actions."""

import datetime as dt

from pydantic import Field
from starlette.responses import Response

from offblock.pages import listing, responses, standing
from offblock.pages.charts import Axis, Chart, Series
from offblock.pages.visit import Question, Row, Visit
from offblock.products.load_factor import actions, desk_pages, leg_page, overrides, review, skill
from offblock.products.load_factor.scope import NEWEST_REVISION, SCORES, STANDING_REVISION, TASK
from offblock.warehouse import declarations

MOST_DATES, FIRST_ACTIONS = 90, 5


class Asked(Question):
    date: dt.date | None = None
    q: str = ""
    differing: bool = False
    page: int = Field(1, ge=1)


def page(visit: Visit) -> Response:
    asked = visit.ask(Asked)
    day, scores, state = _scores(visit, asked)
    todo = actions.ranked(visit.con)
    if day is None and todo:
        return desk_pages.page(visit)
    if day is None:
        why = visit.why_empty(TASK, desk_pages.EMPTY)
        return responses.page("empty", visit, state, title="Load factor", message=why)
    shown = listing.page_of(_chosen(scores, asked), asked.page)
    dates = visit.rows(
        f"select distinct departure_date from load_factor_scores order by 1 desc limit {MOST_DATES}"
    )
    curves = leg_page.curves(visit, "departure_date = ?", day)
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
        has_shadow=not all(row["is_by_rule"] for row in scores),
        todo=(found := actions.chosen(todo, asked.q))[:FIRST_ACTIONS],
        summary=actions.summary(found),
        curves={
            leg: Chart(Axis(points[0][0], 0, {}), Axis(0, 1, {}), [Series("", "main", points)])
            for leg, points in curves.items()
        },
        withdrawn=visit.rows(
            f"""from load_factor_scores where departure_date = ?
            {NEWEST_REVISION} and probability is null""",
            day,
        ),
        record=review.tallies(visit.con, skill.RECENT_LOADS, state.is_simulated),
        meaning=desk_pages.meaning(visit, any(row["close_class"] for row in scores)),
    )


def api(visit: Visit) -> Response:
    asked = visit.ask(Asked)
    day, scores, state = _scores(visit, asked)
    note = f"No flight on {day} has a score." if day else visit.why_empty(TASK, desk_pages.EMPTY)
    content = {"departure_date": day, "note": None if scores else note}
    rows = [{name: row[name] for name in _columns()} for row in _chosen(scores, asked)]
    rows = responses.json_rows(rows, "leg_id")
    return responses.as_json(state.as_json() | content | {"scores": rows})


def download(visit: Visit) -> Response:
    asked = visit.ask(Asked)
    day, scores, state = _scores(visit, asked)
    name = f"load-factor-{day or 'empty'}{'-simulated' * state.is_simulated}"
    columns = [name for name in _columns() if name != "is_withdrawn"]
    return responses.as_csv(name, columns, _chosen(scores, asked))


def _columns() -> list[str]:
    return [*declarations.mart(SCORES).column_names, "override", "override_note"]


def _scores(visit: Visit, asked: Asked) -> tuple[dt.date | None, list[Row], standing.Standing]:
    """The newest revision of each leg on the date asked for, or on the last date scored."""
    overrides.catch_up(visit.home, visit.con)
    query = """select departure_date from load_factor_scores where probability is not null
        order by is_simulated, departure_date - days_out desc, predicted_at desc limit 1"""
    latest = next((row["departure_date"] for row in visit.rows(query)), None)
    day = latest and (asked.date or latest)
    scores = visit.rows(
        f"""from {overrides.scores()} where departure_date = ? {STANDING_REVISION}
            and is_simulated = bool_and(is_simulated) over ()
        order by probability desc, flight_no, route""",
        day,
    )
    is_simulated = any(row["is_simulated"] for row in scores)
    return day, scores, standing.of(visit, TASK, is_simulated=is_simulated)


def _differs(score: Row) -> bool:
    return not score["is_by_rule"] and score["should_close"] != score["pickup_should_close"]


def _chosen(scores: list[Row], asked: Asked) -> list[Row]:
    return [row for row in actions.chosen(scores, asked.q) if _differs(row) or not asked.differing]


def evidence(visit: Visit, scope: str, is_simulated: bool) -> Row:
    """This task's part of the page about models."""
    return {
        "reliability": skill.reliability(visit, is_simulated, scope.startswith("after-")),
        "by_horizon": skill.by_days_out(visit, is_simulated),
    }


ROUTES = {
    "/load-factor": page,
    "/load-factor.csv": download,
    "/load-factor/actions": desk_pages.page,
    "/load-factor/actions.csv": desk_pages.download,
    "/load-factor/review": desk_pages.month,
    "/load-factor/{key}": leg_page.page,
    "/api/load-factor": api,
    "/api/load-factor/actions": desk_pages.api,
}
