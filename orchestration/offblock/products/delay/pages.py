"""The departure board, its airports, one flight's forecasts, and the scoreboard."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from pydantic import Field
from starlette.responses import RedirectResponse, Response

from offblock.base import airports, settings
from offblock.pages import charts, listing, responses, standing
from offblock.pages.charts import Axis, Chart, Series
from offblock.pages.visit import NotFoundError, Question, Row, Visit
from offblock.products.delay import day_pages, departures, feeds, published_outlook, skill
from offblock.warehouse.published import declared

TASK = "delay"
EMPTY = "No departure is forecast. Load an airport's flights, then `offblock run --airport IATA`."
HIGH_RISK = 0.5


class Asked(Question):
    airport: str = ""
    q: str = ""
    hours: int | None = Field(None, ge=1, le=departures.MOST_HOURS)
    sort: departures.Order = "time"
    page: int = Field(1, ge=1)

    def chosen(self, rows: list[Row]) -> list[Row]:
        return departures.chosen(rows, self.q, self.hours, self.sort)


class AskedAirport(Question):
    q: str = ""
    go: str = ""
    """A search that opens the board at once, if it means one airport."""


@dataclass(frozen=True)
class Board:
    rows: list[Row]
    standing: standing.Standing


def page(visit: Visit) -> Response:
    asked = visit.ask(Asked)
    if asked.airport == settings.ALL:
        return RedirectResponse("/airports")
    codes = departures.boards(visit.con)
    code = airports.find(asked.airport).iata if asked.airport else next(iter(codes), "")
    board = _board(visit, [code])
    if not board.rows:
        why = departures.no_board([code], codes) if codes else visit.why_empty(TASK, EMPTY)
        return responses.page("empty", visit, board.standing, title="Departures", message=why)
    airport = airports.find(code)
    zone = ZoneInfo(airport.time_zone)
    shown = listing.page_of(asked.chosen(board.rows), asked.page)
    return responses.page(
        "board",
        visit,
        board.standing,
        asked=asked,
        airport=airport,
        codes=codes,
        zone=zone,
        flights=board.rows,
        high_risk=HIGH_RISK,
        shown=shown,
        departures=departures,
        moves=_moves(visit, shown.rows),
        by_hour=_by_hour(board.rows, zone),
        scoreboards=skill.scoreboards(visit, code, board.standing.is_simulated),
        **day_pages.outlook_on_board(visit, board.rows[0]),
    )


def airport_list(visit: Visit) -> Response:
    asked = visit.ask(AskedAirport)
    rows = visit.rows(
        f"""select airport, bool_or(is_simulated) as is_simulated, count(*) as flights,
            max(predicted_at) as predicted_at, any_value(model_version) as model_version,
            sum(probability) as late, count_if(probability >= {HIGH_RISK}) as risky,
            count_if(horizon_minutes < 0) as overdue
        from delay_board group by airport order by flights desc, airport"""
    )
    search = asked.q or asked.go
    found = listing.found(search, rows, lambda row: departures.place_names(row["airport"]))
    meant = [row for row in found if row["airport"] == search.upper()] or found
    if asked.go and len(meant) == 1:
        return RedirectResponse(visit.link("/", airport=meant[0]["airport"], go=None))
    state = _standing(visit, rows)
    if not rows:
        why = visit.why_empty(TASK, EMPTY)
        return responses.page("empty", visit, state, title="Airports", message=why)
    names = airports.by_iata()
    return responses.page("airports", visit, state, search=search, rows=found, names=names)


def api(visit: Visit) -> Response:
    asked = visit.ask(Asked)
    board = _board(visit, departures.asked_for([asked.airport] if asked.airport else []))
    note = None if board.rows else visit.why_empty(TASK, EMPTY)
    flights = [
        row | {"inbound_id": row["inbound_id"] and str(row["inbound_id"])}
        for row in responses.json_rows(asked.chosen(board.rows), "flight_id")
    ]
    return responses.as_json(board.standing.as_json() | {"note": note, "flights": flights})


def outlook_api(visit: Visit) -> Response:
    asked = visit.ask(Asked)
    codes = departures.asked_for([asked.airport] if asked.airport else [])
    days, hours = (published_outlook.read(visit.con, codes, by_hour) for by_hour in (False, True))
    found = {"note": None if days else published_outlook.ABSENT, "days": days, "hours": hours}
    return responses.as_json(_board(visit, codes).standing.as_json() | found)


def flight(visit: Visit) -> Response:
    """A flight that has left the board keeps its page, from the log."""
    key = visit.request.path_params["key"]
    own = "where flight_id = try_cast($1 as bigint)"
    # The log is published each night, and the history has the rescores since.
    log, since, board = (
        f"from {declared(visit.con, mart)} {own}"
        for mart in ("delay_predictions", "delay_board_history", "delay_board")
    )
    history = visit.rows(f"from ({log} union {since}) order by issue_id", key)
    if is_on_board := bool(current := visit.rows(board, key)):
        history = [row for row in history if row["predicted_at"] < current[0]["predicted_at"]]
        history += current
    if not history:
        raise NotFoundError("No forecast of that flight is published.")
    latest = history[-1]
    zone = ZoneInfo(airports.find(latest["airport"]).time_zone)
    as_of = latest["predicted_at"] if is_on_board else None
    cadence = standing.RESCORED if is_on_board else standing.NIGHTLY
    outcomes = [] if is_on_board else _outcomes(visit, latest)
    state = standing.of(
        visit, TASK, is_simulated=latest["is_simulated"], as_of=as_of, cadence=cadence
    )
    return responses.page(
        "flight",
        visit,
        _with_notices(visit, state, [latest] if is_on_board else []),
        flight=latest,
        history=history,
        departures=departures,
        has_inbound_page=bool(visit.rows(board, latest["inbound_id"])),
        zone=zone,
        chart=_history_chart(history, zone),
        is_on_board=is_on_board,
        outcome=next(iter(outcomes), None),
    )


def _outcomes(visit: Visit, forecast: Row) -> list[Row]:
    """What became of a forecast's flight, or of the flight that it has been merged into."""
    flown = "select status, departure_delay_minutes from flights where flight_id = $1"
    merges = f"from {declared(visit.con, 'flight_merges')} where flight_id = $1"
    if merged := visit.rows(merges, forecast["flight_id"]):
        return visit.rows(flown, merged[0]["merged_into_id"])
    return visit.rows(
        f"{flown} and flight_date = $2", forecast["flight_id"], forecast["flight_date"]
    )


def _board(visit: Visit, codes: list[str]) -> Board:
    rows = departures.read(visit.con, codes)
    return Board(rows, _standing(visit, rows))


def _standing(visit: Visit, rows: list[Row]) -> standing.Standing:
    state = standing.of(
        visit,
        TASK,
        is_simulated=any(row["is_simulated"] for row in rows),
        as_of=max((row["predicted_at"] for row in rows), default=None),
        cadence=standing.RESCORED if rows else standing.NIGHTLY,
    )
    return _with_notices(visit, state, rows)


def _with_notices(visit: Visit, state: standing.Standing, rows: list[Row]) -> standing.Standing:
    """A board is only as fresh as its feed, and only as good as its calibration."""
    shown = {row["airport"] for row in rows}
    quiet = feeds.notices([f for f in feeds.published(visit.con) if f.airport in shown])
    warnings = state.warnings + quiet + departures.calibration_notices(visit.con, rows)
    return replace(state, is_stale=state.is_stale or bool(quiet), warnings=warnings)


def _moves(visit: Visit, rows: list[Row]) -> dict[int, Chart]:
    """A small chart for each flight that was forecast before."""
    earlier = defaultdict(list)
    for flight_id, seconds, probability in visit.con.execute(
        f"""select flight_id, epoch(predicted_at), probability from delay_board_history
        where flight_id in ({", ".join(str(row["flight_id"]) for row in rows) or "null"})
        order by predicted_at"""
    ).fetchall():
        earlier[flight_id].append((seconds, probability))
    moves = {}
    for row in rows:
        now = row["predicted_at"].timestamp()
        points = [point for point in earlier[row["flight_id"]] if point[0] < now]
        if points:
            points.append((now, row["probability"]))
            chances = [chance for _, chance in points]
            # At least 20 points high, so that a small move looks small.
            margin = max(0, 0.2 - max(chances) + min(chances)) / 2
            y = Axis(min(chances) - margin, max(chances) + margin, {})
            line = Series("", "main", list(enumerate(chances)))
            moves[row["flight_id"]] = Chart(Axis(0, len(points) - 1, {}), y, [line])
    return moves


def _by_hour(rows: list[Row], zone: ZoneInfo) -> Chart:
    """An overdue flight counts in the present hour, the first in which it can still leave."""
    begins = max(rows[0]["scheduled_departure_at"], rows[0]["predicted_at"])
    first = begins.astimezone(zone).replace(minute=0, second=0, microsecond=0)
    flights, late = Counter[int](), defaultdict[int, float](float)
    for row in rows:
        hour = max(int(row["scheduled_departure_at"].timestamp() - first.timestamp()) // 3600, 0)
        flights[hour] += 1
        late[hour] += row["probability"]
    hours = range(max(flights) + 1)
    every = 12 if len(hours) > 24 else 6
    clocks = {h: datetime.fromtimestamp(first.timestamp() + 3600 * h, zone) for h in hours}
    ticks = {float(h): f"{at:%a %H:%M}" for h, at in clocks.items() if at.hour % every == 0}
    return Chart(
        Axis(-0.5, len(hours) - 0.5, ticks or {0: f"{first:%a %H:%M}"}),
        charts.axis([0, 5, *flights.values()]),
        [
            Series("Departures", "faint bars", list(flights.items())),
            Series("Sum of their late risks", "main bars", list(late.items())),
        ],
    )


def _history_chart(history: list[Row], zone: ZoneInfo) -> Chart:
    start = history[0]["predicted_at"]
    end = max(history[-1]["scheduled_departure_at"], history[-1]["predicted_at"])
    every = next((n for n in (1, 2, 3, 6, 12) if end - start <= timedelta(hours=4 * n)), 24)
    hour = start.astimezone(zone).replace(minute=0, second=0)
    hours = (hour + timedelta(hours=n) for n in range(1, (end - start) // timedelta(hours=1) + 2))
    marks = [at for at in hours if at <= end and at.hour % every == 0] or [start, end]
    ticks = {at.timestamp(): f"{at.astimezone(zone):%a %H:%M}" for at in marks}
    ladder, own = (
        charts.known((row["predicted_at"].timestamp(), row[name]) for row in history)
        for name in ("ladder_probability", "probability")
    )
    return Chart(
        Axis(start.timestamp(), end.timestamp(), ticks),
        charts.shares([0, 0.5, *(chance for _, chance in own + ladder)]),
        [Series("Forecast", "main steps dots", own), Series("Ladder", "base steps dashed", ladder)],
    )


def evidence(visit: Visit, scope: str, is_simulated: bool) -> Row:
    """This task's part of the page about models."""
    airport = scope.removesuffix("-simulated")
    by_horizon = skill.scoreboard(visit, airport, is_simulated, "lead_time")
    forecasts = sum(row["forecasts"] for row in by_horizon)
    return {
        "reliability": skill.reliability(visit, airport, is_simulated, forecasts),
        "by_horizon": by_horizon,
    }


ROUTES = {
    "/": page,
    "/airports": airport_list,
    "/flights/{key}": flight,
    "/api/board": api,
    "/api/outlook": outlook_api,
    "/review": day_pages.review_page,
}
