"""HTML, JSON and CSV. Text from the data stays text in each."""

import io
import json
from collections.abc import Sequence
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.responses import HTMLResponse, Response

from offblock.base import text
from offblock.base.code_version import PACKAGE
from offblock.pages import formats
from offblock.pages.standing import Standing
from offblock.pages.visit import Row, Visit

TEMPLATES = Environment(
    loader=FileSystemLoader(sorted(PACKAGE.glob("**/templates"))),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters |= {each.__name__: each for each in formats.FILTERS}


def page(name: str, visit: Visit, standing: Standing, status: int = 200, **values: Any) -> Response:
    (alerts,) = visit.rows("select count(*) as open from alerts where resolved_at is null")
    frame = {"visit": visit, "standing": standing, "open_alerts": alerts["open"]}
    frame["has_board"] = not visit.is_bookings_only
    return html(name, visit.request.url.path, status, **frame, **values)


def html(name: str, path: str, status: int, **values: Any) -> Response:
    defaults = {"path": path, "standing": None, "zone": None, "open_alerts": 0, "has_board": True}
    return HTMLResponse(TEMPLATES.get_template(f"{name}.html").render(defaults | values), status)


def as_json(content: Row, status: int = 200) -> Response:
    body = json.dumps(content, default=text.plain, allow_nan=False, ensure_ascii=False)
    return Response(body, status, media_type="application/json")


def json_rows(rows: Sequence[Row], key: str) -> list[Row]:
    """Rows for JSON, with NaN as null and the key as text, since JavaScript would round it."""
    return [
        {name: None if formats.is_missing(value) else value for name, value in row.items()}
        | {key: str(row[key])}
        for row in rows
    ]


def as_csv(name: str, columns: Sequence[str], rows: Sequence[Row]) -> Response:
    stream = io.StringIO()
    text.write_csv(stream, columns, ([row[column] for column in columns] for row in rows))
    headers = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    # Without the byte-order mark, Excel garbles every letter outside ASCII.
    return Response(stream.getvalue().encode("utf-8-sig"), headers=headers, media_type="text/csv")
