"""Puts the pages together, and turns refusals into pages."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from urllib.parse import quote

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from arena.contest import ArenaError
from arena.errors import DatabaseError
from arena.server.html.rendering import STATIC
from arena.server.pages import ROUTERS
from arena.server.site import Site, report_outage
from arena.server.web.guard import Guard
from arena.server.web.refusals import bare_refusal, wants
from arena.server.web.visit import (
    AlreadyAnsweredError,
    StaleFormError,
    begin_visit,
    identify,
    status_of,
)
from arena.server.web.way_back import UNSENT, page_of_form, way_back, with_query


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    """End what only pages start."""
    site: Site = app.state.site
    with closing(site.games), closing(site.side_process), closing(site.analyst):
        sweeper = asyncio.create_task(site.games.sweep())
        yield
        sweeper.cancel()


def create_app(site: Site) -> FastAPI:
    app = FastAPI(openapi_url=None, dependencies=[Depends(begin_visit)], lifespan=_lifespan)
    app.state.site = site
    for router in ROUTERS:
        app.include_router(router)
    app.mount("/static", StaticFiles(directory=STATIC))
    for kind in (ArenaError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    app.add_exception_handler(DatabaseError, _answer_outage)
    app.add_exception_handler(AlreadyAnsweredError, _answer_again)
    app.add_exception_handler(Exception, _answer_failure)
    app.add_middleware(Guard, site=site)
    return app


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, ArenaError):
        status, message = status_of(error), str(error)
    elif isinstance(error, HTTPException) and error.status_code != 404:
        status, message = error.status_code, error.detail
    else:
        status, message = 404, "There is no such page."
    if wants(request, "application/json"):
        return bare_refusal(request, status, message)
    try:
        visit = await identify(request)
    except DatabaseError as failure:
        return await _answer_outage(request, failure)
    path, query = request.scope["path"], request.url.query
    if request.method == "GET":
        if status == 401:
            return visit.go_to(f"/sign-in?then={quote(with_query(quote(path), query))}")
        if status == 405:  # a form's answer has left the browser at the form's address
            return visit.go_to(with_query(page_of_form(request), query))
        return visit.page("refusal.html", status, message=message, back=None)
    back = way_back(request)
    if wants(request, "text/html") and (status == 401 or isinstance(error, StaleFormError)):
        # The session has ended or changed. If the page needs one, it leads to sign-in and back.
        is_done = path == "/sign-out" and visit.person is None
        return visit.go_to("/" if is_done else with_query(back, UNSENT))
    return visit.page("refusal.html", status, message=message, back=back)


async def _answer_again(_: Request, error: Exception) -> Response:
    assert isinstance(error, AlreadyAnsweredError)
    return error.answer


async def _answer_outage(request: Request, error: Exception) -> Response:
    return bare_refusal(request, 503, report_outage(error))


async def _answer_failure(request: Request, _: Exception) -> Response:
    """Answer after an error of our own, which Starlette then raises again for the log."""
    return bare_refusal(request, 500, "The server failed. If it happens again, tell an organiser.")
