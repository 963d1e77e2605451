"""The web application: its addresses, its errors and its headers."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import datetime
from pathlib import Path

import duckdb
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from offblock.base import airports, clock, settings
from offblock.base.discovery import discover
from offblock.base.errors import OffblockError
from offblock.base.home import Home
from offblock.pages import responses
from offblock.pages.visit import NotFoundError, NotReadyError, Visit
from offblock.warehouse import declarations
from offblock.warehouse.connection import Connection
from offblock.warehouse.published import open_published
from offblock.web import data, model_health
from offblock.web.lineage.graph import Tracer

View = Callable[[Visit], Response]

VIEWS: dict[str, View] = {
    **{
        path: view
        for routes in discover("offblock.products", "ROUTES", "pages")
        for path, view in routes.items()
    },
    "/models": model_health.page,
    "/data": data.page,
    "/data/lineage": data.lineage,
}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
# Any other name means that a web site has pointed its own at this machine.
LOOPBACK_NAMES = ["127.0.0.1", "localhost"]


def create(home: Home, now: Callable[[], datetime] = clock.now) -> Starlette:
    stopped_at = settings.load(home).as_of

    def route(path: str, view: View) -> Route:
        def answer(request: Request) -> Response:
            try:
                with _open(home) as con:
                    visit = Visit(home, request, con, stopped_at or now())
                    is_elsewhere = path == "/" and visit.is_bookings_only
                    response = RedirectResponse("/load-factor") if is_elsewhere else view(visit)
            except (duckdb.CatalogException, duckdb.BinderException, duckdb.IOException) as error:
                cause = str(error).partition("\n")[0]
                raise NotReadyError(
                    f"The published database is damaged, or from another version of Offblock "
                    f"({cause}). `offblock run` publishes it again."
                ) from None
            response.headers.update(HEADERS)
            return response

        return Route(path, answer)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        _warm_up()
        if home.published_file.exists():
            app.state.tracer.graph()
        yield
        app.state.tracer.stop()

    app = Starlette(
        routes=[
            *(route(path, view) for path, view in VIEWS.items()),
            Mount("/static", StaticFiles(directory=Path(__file__).parent / "static")),
        ],
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=LOOPBACK_NAMES)],
        exception_handlers={OffblockError: _explain, HTTPException: _explain},
        lifespan=lifespan,
    )
    app.state.tracer = Tracer(home)
    return app


def _open(home: Home) -> Connection:
    """Connect for one request, which thus sees one whole version, and the newest."""
    try:
        return open_published(home)
    except OffblockError as error:
        raise NotReadyError(str(error)) from None


def _warm_up() -> None:
    """Do now what would otherwise slow the first request."""
    airports.by_iata()
    declarations.tables()
    for name in responses.TEMPLATES.list_templates():
        responses.TEMPLATES.get_template(name)


def _explain(request: Request, error: Exception) -> Response:
    status, title, message = 400, "That cannot be answered", str(error)
    if isinstance(error, NotReadyError):
        status, title = 503, "Nothing to show yet"
    elif isinstance(error, NotFoundError):
        status, title = 404, "Not found"
    elif isinstance(error, HTTPException):
        status, title = error.status_code, error.detail.capitalize()
        message = f"There is nothing to {request.method} at this address."
    if request.url.path.startswith("/api/"):
        response = responses.as_json({"error": message}, status)
    else:
        response = responses.html("empty", request.url.path, status, title=title, message=message)
    response.headers.update(HEADERS)
    return response
