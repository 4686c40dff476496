"""Puts the pages together, and turns refusals into pages."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from urllib.parse import quote

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from arena.contest import ArenaError
from arena.errors import DatabaseError
from arena.server.html.rendering import STATIC
from arena.server.pages import ROUTERS
from arena.server.site import Site, report_outage
from arena.server.web.guard import Guard
from arena.server.web.visit import AlreadyAnsweredError, begin_visit, identify, status_of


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
    app.add_middleware(Guard, site=site)
    return app


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, ArenaError):
        status, message = status_of(error), str(error)
    elif isinstance(error, HTTPException) and error.status_code != 404:
        status, message = error.status_code, error.detail
    else:
        status, message = 404, "There is no such page."
    if _wants_json(request):
        return JSONResponse({"error": message}, status)
    try:
        visit = await identify(request)
    except DatabaseError as failure:
        return await _answer_outage(request, failure)
    if status == 401 and request.method == "GET":
        here = f"{quote(request.scope['path'])}?{request.url.query}".removesuffix("?")
        return visit.go_to(f"/sign-in?then={quote(here)}")
    return visit.page("refusal.html", status, message=message)


async def _answer_again(_: Request, error: Exception) -> Response:
    assert isinstance(error, AlreadyAnsweredError)
    return error.answer


async def _answer_outage(request: Request, error: Exception) -> Response:
    """Answer without a page, which would need the database to say who is signed in."""
    message = report_outage(error)
    if _wants_json(request):
        return JSONResponse({"error": message}, 503)
    return PlainTextResponse(message, 503)


def _wants_json(request: Request) -> bool:
    return "application/json" in request.headers.get("accept", "")
